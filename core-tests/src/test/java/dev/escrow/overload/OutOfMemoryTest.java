package dev.escrow.overload;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.Timings;
import dev.escrow.error.UnsavedProfilesException;
import dev.escrow.testing.Step;
import dev.escrow.testing.TestCluster;
import dev.escrow.testing.TestServer;
import dev.escrow.testing.VirtualTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The heap is full for a while, or one thread fails to start. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OutOfMemoryTest {
  private static final Duration FOR_GOOD = Duration.ofDays(1);

  /** A server with three players, and a healthy one beside it. */
  private static final class Game {
    final TestCluster cluster = TestCluster.withSeed(1);
    final VirtualTime time = cluster.time();
    final FailingScheduler scheduler = new FailingScheduler(time);
    final TestServer server = cluster.start("a", builder -> builder.scheduler(scheduler));
    final ProfileStore<Wallet> wallets = Wallet.storeOn(server.escrow()).build();
    final ProfileStore<Wallet> elsewhere = Wallet.storeOn(cluster.start("b").escrow()).build();
    final Profile<Wallet> alice = wallets.load("alice").join();
    final Profile<Wallet> bob = wallets.load("bob").join();
    final Profile<Wallet> carol = wallets.load("carol").join();

    /** Starts a call of each kind, and lets two seconds pass. */
    List<CompletableFuture<?>> play() {
      List<CompletableFuture<?>> calls =
          List.of(
              FailingScheduler.attempt(() -> Wallet.pay(server.escrow(), alice, bob)),
              FailingScheduler.attempt(() -> carol.update(wallet -> wallet.plus(1))),
              FailingScheduler.attempt(carol::save),
              FailingScheduler.attempt(() -> wallets.load("dave")),
              FailingScheduler.attempt(() -> wallets.shared("bank").updateAndSave(w -> w.plus(1))));
      time.advance(ofSeconds(2));
      return calls;
    }

    void assertRecovered(List<CompletableFuture<?>> calls) {
      scheduler.recover();
      time.advance(ofSeconds(30));
      assertThat(calls).as("the calls made meanwhile").allMatch(CompletableFuture::isDone);
      assertThat(server.escrow().health().problem()).as("the server's problem").isEmpty();

      long beats = cluster.usage(Step.BEAT).requests();
      long carols = carol.update(wallet -> wallet.plus(1)).join().coins();
      time.advance(ofSeconds(31));
      assertThat(cluster.usage(Step.BEAT).requests() - beats).as("beats").isBetween(29L, 33L);
      assertThat(Wallet.stored(elsewhere, "carol")).as("the autosave").isEqualTo(carols);

      assertThat(Wallet.pay(server.escrow(), alice, bob).join().applied()).as("a trade").isTrue();
      alice.update(wallet -> wallet.plus(1)).join();
      long moved = elsewhere.load("alice").join().get().coins();
      assertThat(moved + bob.get().coins()).as("coins after a hand-off").isEqualTo(201);
      server.close();
    }
  }

  @Test
  void aServerWithMemoryToSparePassesTheSameChecks() {
    Game game = new Game();

    game.assertRecovered(game.play());
  }

  @ParameterizedTest
  @EnumSource
  void aBusyServerRecoversFromAFullHeap(FailingScheduler.Method method) {
    Game game = new Game();
    game.time.schedule(ofMillis(3), () -> game.scheduler.failFor(ofMillis(1_500), method));

    game.assertRecovered(game.play());
  }

  @ParameterizedTest
  @EnumSource
  void anIdleServerRecoversFromAFullHeap(FailingScheduler.Method method) {
    Game game = new Game();

    game.scheduler.failFor(ofMillis(1_500), method);
    game.time.advance(ofSeconds(2));

    game.assertRecovered(List.of());
  }

  @ParameterizedTest
  @EnumSource(names = {"EXECUTE", "SCHEDULE"})
  void aServerRecoversFromOneFailureAtAnyPoint(FailingScheduler.Method method) {
    Map<Integer, String> harm = new TreeMap<>();
    int point = 0;
    for (; ; point++) {
      Game game = new Game();
      BooleanSupplier failed = game.scheduler.failOnce(point, method);
      List<CompletableFuture<?>> calls = game.play();
      if (!failed.getAsBoolean()) {
        break;
      }
      Throwable thrown = catchThrowable(() -> game.assertRecovered(calls));
      if (thrown != null) {
        harm.put(point, thrown.toString().lines().findFirst().orElseThrow());
      }
    }

    assertThat(point).as("points tried").isPositive();
    assertThat(harm).as("harm at %d of %d points", harm.size(), point).isEmpty();
  }

  @Test
  void aReplyThatMeetsAFullHeapIsLateAndKeepsNoSlot() {
    TestCluster cluster = TestCluster.withSeed(1);
    FailingScheduler scheduler = new FailingScheduler(cluster.time());
    TestServer server = cluster.start("a", it -> it.scheduler(scheduler).maxConcurrentRequests(1));
    Profile<Wallet> alice = Wallet.storeOn(server.escrow()).build().load("alice").join();
    server
        .storage()
        .onReply(
            call -> {
              if (call.step() == Step.SAVE) {
                scheduler.failNextReading();
              }
            });

    for (int i = 0; i < 3; i++) {
      alice.update(wallet -> wallet.plus(1));
      CompletableFuture<Void> saved = alice.save();
      cluster.time().advance(ofSeconds(1));
      assertThat(saved).isNotDone();
      cluster.time().advance(Timings.defaults().requestTimeout());
      assertThat(saved).isCompleted();
    }
  }

  @Test
  void anAutosaveThatFallsDueWhileTheHeapIsFullStillHappens() {
    Game game = new Game();
    game.carol.update(wallet -> wallet.plus(1)).join();
    game.time.runUntil(() -> game.cluster.usage(Step.SAVE).requests() > 0);
    game.carol.update(wallet -> wallet.plus(1)).join();
    game.time.advance(ofSeconds(26));
    assertThat(Wallet.stored(game.elsewhere, "carol")).as("before it is due").isEqualTo(101);

    game.scheduler.failFor(ofMillis(4_500), FailingScheduler.Method.BOTH);
    game.time.advance(ofSeconds(20));

    assertThat(Wallet.stored(game.elsewhere, "carol")).isEqualTo(102);
  }

  @Test
  void aServerThatCannotWorkDoesNotKeepItsPlayersFromOthers() {
    Game game = new Game();

    game.scheduler.failFor(FOR_GOOD, FailingScheduler.Method.EXECUTE);
    CompletableFuture<Profile<Wallet>> moved = game.elsewhere.load("alice");
    game.time.advance(ofSeconds(30));

    assertThat(moved).isCompleted();
  }

  @ParameterizedTest
  @EnumSource
  void aServerThatCannotSaveIsNotHealthy(FailingScheduler.Method method) {
    Game game = new Game();
    game.carol.update(wallet -> wallet.plus(1)).join();

    game.scheduler.failFor(FOR_GOOD, method);
    FailingScheduler.attempt(game.carol::save);
    game.time.advance(ofSeconds(10));

    boolean saved = Wallet.stored(game.elsewhere, "carol") == 101;
    assertThat(saved || !game.server.escrow().health().healthy()).as("saved or unhealthy").isTrue();
  }

  @Test
  void closingWhileTheHeapIsBrieflyFullSavesEveryone() {
    Game game = new Game();
    game.carol.update(wallet -> wallet.plus(1)).join();
    game.time.schedule(
        ofMillis(1), () -> game.scheduler.failFor(ofMillis(1_500), FailingScheduler.Method.BOTH));

    assertThat(catchThrowable(game.server::close)).isNull();

    assertThat(Wallet.stored(game.elsewhere, "carol")).isEqualTo(101);
  }

  @Test
  void closeKeepsItsDeadlineWhenNoThreadWillStart() {
    Game game = new Game();
    game.carol.update(wallet -> wallet.plus(1)).join();
    game.scheduler.failFor(FOR_GOOD, FailingScheduler.Method.EXECUTE);
    game.time.advance(ofSeconds(1));

    long start = game.time.nanoTime();
    Throwable thrown = catchThrowable(game.server::close);

    assertThat(Duration.ofNanos(game.time.nanoTime() - start))
        .isLessThanOrEqualTo(Timings.defaults().closeDeadline());
    if (Wallet.stored(game.elsewhere, "carol") != 101) {
      assertThat(thrown).isInstanceOf(UnsavedProfilesException.class).hasMessageContaining("carol");
    }
  }
}
