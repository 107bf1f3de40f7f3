package dev.escrow.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.ProfileId;
import dev.escrow.storage.Condition;
import dev.escrow.storage.InMemoryStorage;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.StorageException;
import dev.escrow.storage.Version;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultyStorageTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private final VirtualTime time = new VirtualTime();
  private final InMemoryStorage table = new InMemoryStorage();
  private final Machine machine = new Machine(time, 0);
  private final FaultyStorage storage = new FaultyStorage(table, machine);

  private CompletableFuture<Boolean> create(String key) {
    Item head = new Item(new Key("profile#players#" + key, "head"), new Version(1, 0), Map.of());
    return storage.write(head, Condition.ABSENT);
  }

  private static String describe(CompletableFuture<Boolean> reply) {
    return reply
        .handle((applied, e) -> e == null ? "" + applied : "" + ((StorageException) e).kind())
        .getNow("silence");
  }

  @ParameterizedTest
  @CsvSource({
    "NONE,         1, true,    true",
    "LOSE_REQUEST, 0, silence, silence",
    "LOSE_REPLY,   1, silence, silence",
    "DISCONNECT,   1, RETRY,   RETRY",
    "THROTTLE,     0, RETRY,   RETRY",
    "DENY,         0, REFUSED, REFUSED",
    "DENY_RESEND,  1, FATAL,   FATAL",
    "HOLD,         0, silence, true",
    "HOLD_REPLY,   1, silence, true",
    "CRASH_BEFORE, 0, silence, silence",
    "CRASH_AFTER,  1, silence, silence",
    "DELAY,        0, silence, true",
    "DELAY_REPLY,  1, silence, true",
    "DUPLICATE,    1, true,    true",
    "RESEND,       1, silence, false"
  })
  void eachFaultDoesWhatItSays(Fault.Kind kind, int stored, String soon, String atLast) {
    storage.policy(call -> new Fault(kind, MINUTE));
    CompletableFuture<Boolean> reply = create("alice");
    time.advance(Duration.ofSeconds(1));
    assertThat(table.items()).hasSize(stored);
    assertThat(describe(reply)).isEqualTo(soon);
    storage.heal();
    time.advance(MINUTE);
    assertThat(describe(reply)).isEqualTo(atLast);
    assertThat(machine.isDead()).isEqualTo(kind.name().startsWith("CRASH"));
  }

  @Test
  void aDuplicateArrivesAgain() {
    storage.next().inject(Fault.duplicate(MINUTE));
    time.await(create("alice"));
    Item item = table.items().get(0);
    table.delete(item.key(), item.version());
    time.advance(MINUTE);
    assertThat(table.items()).containsExactly(item);
  }

  @Test
  void aSentRequestOutlivesItsSenderButADeadServerSendsNothing() {
    storage.latency(MINUTE);
    create("alice").cancel(true);
    machine.kill();
    create("bob");
    time.advance(MINUTE);
    assertThat(table.items())
        .map(item -> item.key().partition())
        .containsExactly("profile#players#alice");
  }

  @Test
  void aFaultHitsOnlyTheChosenCalls() {
    storage.every(Step.DECIDE).inject(Fault.DENY);
    Injection denial = storage.next(Step.RELEASE).of("a#b").skip(1).times(2).inject(Fault.DENY);
    var replies = Stream.of("a#b", "a", "a#b", "a#b", "a#b").map(this::create).toList();
    time.advance(MINUTE);
    assertThat(replies)
        .map(FaultyStorageTest::describe)
        .containsExactly("true", "true", "REFUSED", "REFUSED", "false");
    assertThat(denial.hits()).isEqualTo(2);
  }

  @Test
  void aCallIsRecordedWithItsTimesAndAnswer() {
    storage.latency(MINUTE);
    List<Call> calls = storage.record();
    List<Call> replies = new ArrayList<>();
    storage.onReply(replies::add);
    time.await(create("alice"));
    assertThat(calls)
        .isEqualTo(replies)
        .singleElement()
        .satisfies(
            call -> {
              assertThat(call.profile()).contains(new ProfileId("players", "alice"));
              assertThat(call.endNanos()).hasValue(call.startNanos() + MINUTE.toNanos());
              assertThat(call.answer()).contains(true);
            });
  }
}
