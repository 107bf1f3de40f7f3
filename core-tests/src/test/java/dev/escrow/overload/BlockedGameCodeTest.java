package dev.escrow.overload;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.AbortReason;
import dev.escrow.Escrow;
import dev.escrow.Metrics;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.Timings;
import dev.escrow.error.BusyException;
import dev.escrow.error.UnsavedProfilesException;
import dev.escrow.storage.InMemoryStorage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Game code that blocks, on Escrow's workers or on the game's own thread. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BlockedGameCodeTest {
  private static final Duration NOTICED_WITHIN = ofSeconds(30);

  private final CapturedLog log = new CapturedLog();
  private final SteppedThreads threads = new SteppedThreads();
  private final InMemoryStorage table = new InMemoryStorage();
  private final CompletableFuture<Void> paymentService = new CompletableFuture<>();
  private final Escrow escrow =
      Escrow.on(table).scheduler(threads).callbackExecutor(threads::onGameThread).build();
  private final ProfileStore<Wallet> wallets = Wallet.storeOn(escrow).build();
  private final ProfileStore<Wallet> elsewhere =
      Wallet.storeOn(Escrow.on(table).scheduler(threads).build()).build();

  enum Code {
    BODY,
    RECEIPT,
    SHARED_UPDATE
  }

  @AfterEach
  void stop() {
    try (log) {
      threads.close();
    }
  }

  @ParameterizedTest
  @CsvSource({"BODY, 1", "BODY, 4", "BODY, 300", "RECEIPT, 8", "SHARED_UPDATE, 8"})
  void savesLoadsAndHandOffsGoOnWhileFunctionsBlock(Code code, int count) {
    Profile<Wallet> alice = threads.await(wallets.load("alice"));
    block(code, count);

    earn(alice);
    threads.await(alice.save());
    assertThat(stored("alice")).as("after a save").isEqualTo(101);
    earn(alice);
    threads.advance(ofSeconds(31));
    assertThat(stored("alice")).as("after an autosave").isEqualTo(102);
    earn(alice);
    assertThat(threads.await(elsewhere.load("alice")).get()).isEqualTo(new Wallet(103));
    assertThat(threads.await(wallets.load("bob")).get()).isEqualTo(new Wallet(100));
  }

  @ParameterizedTest
  @CsvSource({"BODY, 1", "BODY, 4", "BODY, 300", "RECEIPT, 8", "SHARED_UPDATE, 8"})
  void theLogAndHealthNameAFunctionThatBlocks(Code code, int count) {
    List<CompletableFuture<?>> calls = block(code, count);

    threads.advance(NOTICED_WITHIN);
    assertThat(problem()).contains("askThePaymentService");
    assertThat(log.text()).contains("askThePaymentService");

    paymentService.complete(null);
    threads.advance(ofSeconds(10));
    assertThat(calls).allMatch(CompletableFuture::isDone);
    assertThat(escrow.health().problem()).isEmpty();
  }

  @Test
  void closeSavesEveryoneElseWhileBodiesBlock() {
    Profile<Wallet> alice = threads.await(wallets.load("alice"));
    block(Code.BODY, 8);
    earn(alice);

    CompletableFuture<Void> closed = escrow.closeAsync();

    assertThat(threads.within(Timings.defaults().closeDeadline(), closed::isDone)).isTrue();
    assertThat(stored("alice")).isEqualTo(101);
  }

  @Test
  void aSessionEndsWithoutItsStuckBodyWhichThenChangesNothing() {
    Profile<Wallet> alice = threads.await(wallets.load("alice"));
    Profile<Wallet> bob = threads.await(wallets.load("bob"));
    CompletableFuture<Outcome> trade =
        escrow
            .atomic(alice, bob)
            .run(
                tx -> {
                  tx.update(alice, this::askThePaymentService);
                  tx.update(bob, wallet -> wallet.plus(-1));
                });
    threads.advance(ofMillis(100));
    alice.update(wallet -> wallet.plus(10));
    bob.update(wallet -> wallet.plus(20));

    threads.await(alice.release());
    assertThat(threads.await(trade))
        .isInstanceOfSatisfying(
            Outcome.Aborted.class,
            aborted -> assertThat(aborted.reason()).isEqualTo(AbortReason.PROFILE_INACTIVE));
    paymentService.complete(null);
    threads.advance(ofSeconds(1));
    threads.await(bob.save());

    assertThat(List.of(stored("alice"), stored("bob"))).containsExactly(110L, 120L);
  }

  @Test
  void aBodyThatIsMerelySlowIsNoProblem() {
    List<CompletableFuture<?>> calls = block(Code.BODY, 1);

    assertThat(threads.within(ofMillis(500), () -> !escrow.health().healthy())).isFalse();
    paymentService.complete(null);

    assertThat(threads.await(calls.get(0))).isInstanceOf(Outcome.Committed.class);
    assertThat(log.text()).doesNotContain("askThePaymentService");
  }

  @Test
  void theLogAndHealthNameAGameThreadThatWaitsForItself() {
    CompletableFuture<Void> loaded = hangTheGameThread();

    threads.advance(NOTICED_WITHIN);
    assertThat(loaded).isNotDone();
    assertThat(problem()).containsIgnoringCase("callback executor").contains("waitForTheParty");
    assertThat(log.text()).containsIgnoringCase("callback executor").contains("waitForTheParty");

    loaded.complete(null);
    threads.advance(ofSeconds(10));
    assertThat(escrow.health().problem()).isEmpty();
  }

  @Test
  void autosavesGoOnWhileTheGameThreadHangs() {
    earn(threads.await(wallets.load("alice")));

    hangTheGameThread();
    threads.advance(ofSeconds(35));

    assertThat(stored("alice")).isEqualTo(101);
  }

  @Test
  void aGameThreadWithNothingToDoIsNotStuck() {
    threads.await(wallets.load("alice"));

    assertThat(threads.within(ofMinutes(2), () -> !escrow.health().healthy())).isFalse();
  }

  @Test
  void aServerWhoseOwnThreadIsStuckGivesUpItsPlayersAndStillClosesInTime() {
    AtomicBoolean blocks = new AtomicBoolean();
    Metrics blocking =
        new Metrics() {
          @Override
          public void storageCalled(String action, Duration latency, boolean succeeded) {
            if (blocks.get()) {
              threads.blockOn(paymentService);
            }
          }
        };
    Escrow stuck = Escrow.on(table).scheduler(threads).metrics(blocking).build();
    ProfileStore<Wallet> onStuck = Wallet.storeOn(stuck).build();
    earn(threads.await(onStuck.load("alice")));

    blocks.set(true);
    threads.advance(ofSeconds(15));
    assertThat(stuck.health().problem().orElse("none")).contains("own thread is stuck");
    Throwable refusal = threads.await(onStuck.load("bob").handle((session, failure) -> failure));
    assertThat(refusal)
        .as("a load on that server")
        .isInstanceOf(BusyException.class)
        .hasMessageContaining("own thread is stuck");
    CompletableFuture<Profile<Wallet>> moved = elsewhere.load("alice");
    threads.advance(ofSeconds(20));
    assertThat(moved).isCompleted();

    CompletableFuture<Void> closed = stuck.closeAsync();
    threads.advance(Timings.defaults().closeDeadline());
    assertThat(closed)
        .failsWithin(Duration.ZERO)
        .withThrowableThat()
        .withCauseInstanceOf(UnsavedProfilesException.class);
  }

  /** Starts this many calls, each on a profile of its own, whose functions block. */
  private List<CompletableFuture<?>> block(Code code, int count) {
    List<Profile<Wallet>> buyers =
        IntStream.range(0, count).mapToObj(i -> threads.await(wallets.load("buyer" + i))).toList();
    List<CompletableFuture<?>> calls = new ArrayList<>();
    for (Profile<Wallet> buyer : buyers) {
      calls.add(
          switch (code) {
            case BODY ->
                escrow.atomic(buyer).run(tx -> tx.update(buyer, this::askThePaymentService));
            case RECEIPT -> buyer.redeem("receipt-" + buyer.key(), this::askThePaymentService);
            case SHARED_UPDATE ->
                wallets.shared("guild-" + buyer.key()).updateAndSave(this::askThePaymentService);
          });
    }
    threads.advance(ofMillis(100));
    return calls;
  }

  private Wallet askThePaymentService(Wallet wallet) {
    threads.blockOn(paymentService);
    return wallet.plus(1);
  }

  /** Returns the future that the game's thread is stuck on. */
  private CompletableFuture<Void> hangTheGameThread() {
    CompletableFuture<CompletableFuture<Void>> stuckOn = new CompletableFuture<>();
    threads.onGameThread(() -> waitForTheParty(stuckOn));
    return threads.await(stuckOn);
  }

  /** The loads complete on this very thread, and {@code allOf} hides them from Escrow. */
  private void waitForTheParty(CompletableFuture<CompletableFuture<Void>> stuckOn) {
    CompletableFuture<Void> all;
    // Holding the scheduler's monitor keeps the loads from finishing before they are combined.
    synchronized (threads) {
      all = CompletableFuture.allOf(wallets.load("bob"), wallets.load("carol"));
    }
    stuckOn.complete(all);
    threads.blockOn(all);
  }

  private void earn(Profile<Wallet> player) {
    threads.await(player.update(wallet -> wallet.plus(1)));
  }

  private long stored(String key) {
    return threads.await(elsewhere.view(key)).map(view -> view.value().coins()).orElse(100L);
  }

  private String problem() {
    return escrow.health().problem().orElse("none");
  }
}
