package dev.escrow.micrometer;

import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.AbortReason;
import dev.escrow.Escrow;
import dev.escrow.Metrics;
import dev.escrow.Outcome;
import dev.escrow.ProfileId;
import dev.escrow.storage.InMemoryStorage;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MicrometerMetricsTest {
  private final SimpleMeterRegistry registry = new SimpleMeterRegistry();
  private final MicrometerMetrics metrics = new MicrometerMetrics(registry);

  @Test
  void bindsEveryMeasurement() {
    assertThat(MicrometerMetrics.class.getDeclaredMethods())
        .extracting(Method::getName)
        .containsAll(Arrays.stream(Metrics.class.getMethods()).map(Method::getName).toList());
  }

  @Test
  void timesTransactionsByOutcomeAndReason() {
    metrics.transactionEnded(new Outcome.Committed("a"), ofMillis(10));
    metrics.transactionEnded(new Outcome.Committed("b"), ofMillis(12));
    metrics.transactionEnded(new Outcome.Duplicate("a"), ofMillis(3));
    metrics.transactionEnded(aborted(AbortReason.ID_IN_USE, "bob"), ofMillis(5));

    assertThat(millis("escrow.transactions", "outcome", "committed")).isEqualTo(22);
    assertThat(millis("escrow.transactions", "outcome", "duplicate")).isEqualTo(3);
    assertThat(millis("escrow.transactions", "outcome", "aborted", "reason", "id_in_use"))
        .isEqualTo(5);
  }

  @Test
  void countsAPendingTransactionUntilItResolvesEitherWay() {
    var known = new CompletableFuture<Outcome>();
    var neverKnown = new CompletableFuture<Outcome>();
    metrics.transactionEnded(new Outcome.Pending("a", known), ofMillis(4));
    metrics.transactionEnded(new Outcome.Pending("b", neverKnown), ofMillis(4));
    assertThat(gauge("escrow.transactions.pending")).isEqualTo(2);

    known.complete(new Outcome.Committed("a"));
    assertThat(gauge("escrow.transactions.pending")).isEqualTo(1);
    neverKnown.completeExceptionally(new IllegalStateException());

    assertThat(gauge("escrow.transactions.pending")).isZero();
    assertThat(millis("escrow.transactions", "outcome", "pending")).isEqualTo(8);
  }

  @Test
  void recordsStorageCallsRetriesAndCapacity() {
    metrics.storageCalled("write", ofMillis(7), true);
    metrics.storageCalled("write", ofMillis(5001), false);
    metrics.storageRetried("write");
    metrics.capacityUsed(0.5, 0);
    metrics.capacityUsed(0, 3);

    assertThat(millis("escrow.storage.calls", "action", "write", "result", "success")).isEqualTo(7);
    assertThat(millis("escrow.storage.calls", "result", "failure")).isEqualTo(5001);
    assertThat(count("escrow.storage.retries", "action", "write")).isEqualTo(1);
    assertThat(count("escrow.capacity", "kind", "read")).isEqualTo(0.5);
    assertThat(count("escrow.capacity", "kind", "write")).isEqualTo(3);
  }

  @Test
  void recordsProfilesAndLocksByStore() {
    metrics.profileWritten("players", 900);
    metrics.profileWritten("guilds", 40);
    metrics.unsavedFor("players", ofMillis(30_500));
    metrics.lockAcquired("players", ofMillis(11));
    metrics.lockTakenOver("players");

    assertThat(registry.get("escrow.profile.size").tags("store", "players").summary().totalAmount())
        .isEqualTo(900);
    assertThat(millis("escrow.profile.unsaved.age", "store", "players")).isEqualTo(30_500);
    assertThat(millis("escrow.lock.wait", "store", "players")).isEqualTo(11);
    assertThat(count("escrow.lock.takeovers", "store", "players")).isEqualTo(1);
    assertThat(count("escrow.lock.takeovers", "store", "guilds")).isZero();
  }

  @Test
  void makesNoTagOfKeysIdsOrMessages() {
    for (int i = 0; i < 1000; i++) {
      metrics.transactionEnded(aborted(AbortReason.DECLINED, "secret" + i), ofMillis(1));
      metrics.transactionEnded(new Outcome.Committed("secret" + i), ofMillis(1));
    }

    assertThat(registry.get("escrow.transactions").timers()).hasSize(2);
    assertThat(registry.getMeters())
        .flatExtracting(meter -> meter.getId().getTags())
        .extracting(Tag::getValue)
        .noneMatch(value -> value.contains("secret"));
  }

  @Test
  void storesPastTheFirstHundredShareATag() {
    for (int i = 0; i < 1000; i++) {
      metrics.lockTakenOver("guild-" + i);
    }
    metrics.lockTakenOver("guild-99");

    assertThat(registry.get("escrow.lock.takeovers").counters()).hasSize(101);
    assertThat(count("escrow.lock.takeovers", "store", "guild-99")).isEqualTo(2);
    assertThat(count("escrow.lock.takeovers", "store", "(other)")).isEqualTo(900);
  }

  @Test
  void putsAServersTagsOnEveryMeter() {
    var shared = new SimpleMeterRegistry();
    var tagged = new MicrometerMetrics(shared, Tags.of("shard", "eu"));
    try (Escrow escrow = Escrow.on(new InMemoryStorage()).build()) {
      tagged.watch(escrow);
    }
    tagged.transactionEnded(new Outcome.Committed("a"), ofMillis(1));
    tagged.storageRetried("read");
    tagged.lockTakenOver("players");

    assertThat(shared.getMeters())
        .hasSize(12)
        .allMatch(meter -> "eu".equals(meter.getId().getTag("shard")));
  }

  @Test
  void healthFollowsTheServerThatWasWatchedLast() {
    try (Escrow first = Escrow.on(new InMemoryStorage()).build()) {
      metrics.watch(first);
      assertThat(gauge("escrow.healthy")).isEqualTo(1);
    }
    assertThat(gauge("escrow.healthy")).isZero();

    try (Escrow second = Escrow.on(new InMemoryStorage()).build()) {
      new MicrometerMetrics(registry).watch(second);
      assertThat(gauge("escrow.healthy")).isEqualTo(1);
    }
  }

  private static Outcome aborted(AbortReason reason, String text) {
    return new Outcome.Aborted(
        reason, text, Optional.of(new ProfileId("players", text)), Optional.empty());
  }

  private double millis(String name, String... tags) {
    Timer timer = registry.get(name).tags(tags).timer();
    return timer.totalTime(MILLISECONDS);
  }

  private double count(String name, String... tags) {
    return registry.get(name).tags(tags).counter().count();
  }

  private double gauge(String name) {
    return registry.get(name).gauge().value();
  }
}
