package dev.escrow.examples.tablecheck;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.escrow.Escrow;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.storage.Storage;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Step;
import dev.escrow.testing.TestServer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Kills a server before and after each write of a trade, and has another take its players over. */
final class CrashRun {
  record Wallet(long coins) {}

  private record Crash(String when, Step step, int skip, Fault fault, boolean commits) {}

  private static final List<Crash> CRASHES =
      List.of(
          new Crash("before the first prepare", Step.PREPARE, 0, Fault.CRASH_BEFORE, false),
          new Crash("after the first prepare", Step.PREPARE, 0, Fault.CRASH_AFTER, false),
          new Crash("before the second prepare", Step.PREPARE, 1, Fault.CRASH_BEFORE, false),
          new Crash("after the second prepare", Step.PREPARE, 1, Fault.CRASH_AFTER, false),
          new Crash("before the commit", Step.DECIDE, 0, Fault.CRASH_BEFORE, false),
          new Crash("after the commit", Step.DECIDE, 0, Fault.CRASH_AFTER, true));

  private CrashRun() {}

  /** Runs the crashes side by side, because each waits seconds for its takeover. It blocks. */
  static void run(Supplier<Storage> storages, Results results) {
    List<CompletableFuture<?>> running = new ArrayList<>();
    for (Crash crash : CRASHES) {
      running.add(
          CompletableFuture.runAsync(
                  () -> survive(crash, storages.get()), task -> new Thread(task).start())
              .orTimeout(2, MINUTES)
              .handle(
                  (done, failure) -> {
                    results.add("a trade is whole if its server dies " + crash.when, failure);
                    return true;
                  }));
    }
    running.forEach(CompletableFuture::join);
  }

  private static void survive(Crash crash, Storage storage) {
    try (TestServer doomed = TestServer.inRealTime(storage, builder -> {})) {
      List<Profile<Wallet>> players = load(doomed.escrow());
      doomed.storage().next(crash.step).skip(crash.skip).inject(crash.fault);
      Object ending =
          CompletableFuture.anyOf(doomed.killed(), pay(doomed.escrow(), players)).join();
      assertTrue(doomed.isKilled(), () -> "the trade ended before the crash: " + ending);
    }
    try (Escrow survivor = Escrow.on(storage).build()) {
      List<Profile<Wallet>> players = load(survivor);
      assertEquals(crash.commits ? List.of(70L, 130L) : List.of(100L, 100L), coins(players));

      Class<?> expected = crash.commits ? Outcome.Duplicate.class : Outcome.Committed.class;
      assertInstanceOf(expected, pay(survivor, players).join(), "the retry");
      assertEquals(List.of(70L, 130L), coins(players), "after the retry");
    }
  }

  private static List<Profile<Wallet>> load(Escrow escrow) {
    ProfileStore<Wallet> wallets =
        escrow.store("wallets", Wallet.class).template(new Wallet(100)).build();
    return List.of(wallets.load("alice").join(), wallets.load("bob").join());
  }

  private static CompletableFuture<Outcome> pay(Escrow escrow, List<Profile<Wallet>> players) {
    return escrow
        .atomic(players)
        .id("payment")
        .run(
            tx -> {
              tx.update(players.get(0), wallet -> new Wallet(wallet.coins() - 30));
              tx.update(players.get(1), wallet -> new Wallet(wallet.coins() + 30));
            });
  }

  private static List<Long> coins(List<Profile<Wallet>> players) {
    return players.stream().map(player -> player.get().coins()).toList();
  }
}
