package dev.escrow.overload;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.testing.TestCluster;
import dev.escrow.testing.TestServer;
import dev.escrow.testing.VirtualTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The game's executor refuses tasks for a while. They must wait, and run there in order. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CallbackExecutorTest {
  private final TestCluster cluster = TestCluster.withSeed(1);
  private final VirtualTime time = cluster.time();
  private final List<String> heard = new ArrayList<>();
  private BooleanSupplier refuses = () -> false;
  private Refusal refusal = Refusal.FULL;
  private boolean onGameThread;

  private final TestServer server =
      cluster.start(
          "a",
          builder -> builder.scheduler(new FailingScheduler(time)).callbackExecutor(this::submit));
  private final ProfileStore<Wallet> wallets =
      Wallet.storeOn(server.escrow())
          .onChanged((profile, wallet) -> hear("changed to " + wallet.coins()))
          .onClosing((profile, reason) -> hear("closing"))
          .onSessionEnded((profile, reason) -> hear("ended"))
          .build();
  private final ProfileStore<Wallet> elsewhere =
      Wallet.storeOn(cluster.start("b").escrow()).build();
  private final Profile<Wallet> alice = wallets.load("alice").join();

  enum Refusal {
    FULL,
    BROKEN,
    NO_MEMORY
  }

  private static final class Broken extends IllegalStateException
      implements FailingScheduler.Injected {
    private static final long serialVersionUID = 1;
  }

  @ParameterizedTest
  @EnumSource
  void listenersWaitForAnExecutorThatRefusesBriefly(Refusal how) {
    refuseFor(ofSeconds(1), how);

    alice.update(wallet -> wallet.plus(1));
    time.advance(ofMillis(100));
    elsewhere.load("alice");
    time.advance(ofSeconds(10));

    assertThat(heard).containsExactly("changed to 101", "closing", "ended");
  }

  @ParameterizedTest
  @EnumSource
  void aSessionsListenersGoOnAfterOneRefusal(Refusal how) {
    time.advance(ofSeconds(1));
    AtomicInteger tasks = new AtomicInteger();
    refuses = () -> tasks.getAndIncrement() == 0;
    refusal = how;

    for (int i = 0; i < 2; i++) {
      alice.update(wallet -> wallet.plus(1));
      time.advance(ofSeconds(5));
    }
    elsewhere.load("alice");
    time.advance(ofSeconds(10));

    assertThat(heard).containsExactly("changed to 101", "changed to 102", "closing", "ended");
  }

  @ParameterizedTest
  @EnumSource
  void futuresCompleteThereInOrderOnceItHasRoom(Refusal how) {
    refuseFor(ofMillis(500), how);

    List<String> keys = IntStream.range(0, 10).mapToObj(i -> "player" + i).toList();
    for (String key : keys) {
      wallets.view(key).thenRun(() -> hear(key));
      time.advance(ofMillis(100));
    }
    time.advance(ofSeconds(10));

    assertThat(heard).isEqualTo(keys);
  }

  @Test
  void anExecutorThatStaysFullIsNamedAndStopsNeitherSavesNorClosing() {
    refuseFor(Duration.ofDays(1), Refusal.FULL);

    alice.update(wallet -> wallet.plus(1));
    time.advance(ofSeconds(35));
    assertThat(Wallet.stored(elsewhere, "alice")).isEqualTo(101);
    assertThat(server.escrow().health().problem().orElse("none"))
        .containsIgnoringCase("callback executor");

    alice.update(wallet -> wallet.plus(1));
    server.close();
    assertThat(Wallet.stored(elsewhere, "alice")).isEqualTo(102);
  }

  private void refuseFor(Duration duration, Refusal how) {
    time.advance(ofSeconds(1));
    long end = time.nanoTime() + duration.toNanos();
    refuses = () -> time.nanoTime() < end;
    refusal = how;
  }

  private void submit(Runnable task) {
    if (refuses.getAsBoolean()) {
      switch (refusal) {
        case FULL -> throw new RejectedExecutionException("the queue is full");
        case BROKEN -> throw new Broken();
        case NO_MEMORY -> throw new FailingScheduler.NoMemory();
      }
    }
    time.execute(
        () -> {
          onGameThread = true;
          task.run();
          onGameThread = false;
        });
  }

  private void hear(String event) {
    heard.add(onGameThread ? event : event + ", on one of Escrow's threads");
  }
}
