package dev.escrow.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Escrow;
import dev.escrow.EscrowBuilder;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.StoreBuilder;
import dev.escrow.Timings;
import dev.escrow.storage.InMemoryStorage;
import dev.escrow.testing.FaultyStorage;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The public API on real threads. A deadlock shows as a timeout. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ThreadsTest {
  private final InMemoryStorage table = new InMemoryStorage();
  private final ExecutorService gameThread = Executors.newSingleThreadExecutor();

  enum Callbacks {
    DEFAULT,
    GAME_THREAD,
    DIRECT
  }

  @AfterEach
  void stopGameThread() {
    gameThread.shutdownNow();
  }

  /** A server on Escrow's own threads, which {@code TestServer} would replace. */
  private Escrow server(Callbacks callbacks, Timings timings) {
    FaultyStorage storage = FaultyStorage.wrap(table);
    EscrowBuilder builder = Escrow.on(storage).timings(timings);
    return switch (callbacks) {
      case DEFAULT -> builder.build();
      case GAME_THREAD -> builder.callbackExecutor(gameThread).build();
      case DIRECT -> builder.callbackExecutor(Runnable::run).build();
    };
  }

  private Escrow server(Callbacks callbacks) {
    return server(
        callbacks,
        Timings.defaults()
            .withListenerDeadline(Duration.ofMinutes(5))
            .withCloseDeadline(Duration.ofMinutes(5)));
  }

  private static StoreBuilder<Player> players(Escrow escrow) {
    return escrow.store("players", Player.class).template(Player.NEW);
  }

  private Player stored(String key) {
    try (Escrow escrow = Escrow.on(table).build()) {
      return players(escrow).build().view(key).join().orElseThrow().value();
    }
  }

  @ParameterizedTest
  @EnumSource
  void joiningInsideACallbackDoesNotDeadlock(Callbacks callbacks) {
    try (Escrow escrow = server(callbacks)) {
      ProfileStore<Player> players = players(escrow).build();
      players
          .load("alice")
          .thenAccept(
              alice -> {
                Profile<Player> bob = players.load("bob").join();
                escrow
                    .atomic(alice, bob)
                    .run(Game.payment(alice, bob, 30))
                    .thenRun(
                        () -> {
                          alice.update(p -> p.plus(1)).join();
                          alice.save().join();
                          alice.release().join();
                        })
                    .join();
              })
          .join();
    }
    assertThat(stored("alice")).isEqualTo(Player.of(71));
  }

  @ParameterizedTest
  @EnumSource
  void joiningInsideAListenerDoesNotDeadlock(Callbacks callbacks) {
    CompletableFuture<Void> saved = new CompletableFuture<>();
    try (Escrow escrow = server(callbacks)) {
      ProfileStore<Player> players =
          players(escrow)
              .onChanged(
                  (profile, value) -> {
                    if (value.equals(Player.of(70))) {
                      profile.update(p -> p.with("changed")).join();
                      profile.save().join();
                      saved.complete(null);
                    }
                  })
              .onClosing(
                  (profile, why) -> {
                    profile.update(p -> p.with("closing")).join();
                    profile.save().join();
                  })
              .build();
      Profile<Player> alice = players.load("alice").join();
      Profile<Player> bob = players.load("bob").join();
      escrow.atomic(alice, bob).run(Game.payment(alice, bob, 30)).join();
      saved.join();
    }
    assertThat(stored("alice")).isEqualTo(Player.of(70, "changed", "closing"));
  }

  @ParameterizedTest
  @EnumSource
  void savingInsideABeforeSaveListenerDoesNotDeadlock(Callbacks callbacks) {
    try (Escrow escrow = server(callbacks)) {
      Profile<Player> alice =
          players(escrow)
              .onBeforeSave(
                  profile -> {
                    profile.update(p -> Player.of(7)).join();
                    profile.save().join();
                  })
              .build()
              .load("alice")
              .join();
      alice.save().join();
      assertThat(stored("alice")).isEqualTo(Player.of(7));
    }
  }

  @Test
  void theGameThreadCanSaveAndCloseThoughItsListenersNeedIt() {
    Escrow escrow = server(Callbacks.GAME_THREAD);
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    ProfileStore<Player> players =
        players(escrow)
            .onBeforeSave(profile -> threads.add(Thread.currentThread()))
            .onClosing(
                (profile, why) -> {
                  threads.add(Thread.currentThread());
                  profile.update(p -> p.with("closing"));
                })
            .build();
    CompletableFuture.runAsync(
            () -> {
              threads.add(Thread.currentThread());
              players.load("alice").join().save().join();
              escrow.close();
            },
            gameThread)
        .join();
    assertThat(stored("alice")).isEqualTo(Player.of(100, "closing"));
    assertThat(threads).hasSize(1);
  }

  @Test
  void theGameThreadCanJoinAStageBuiltFromSeveralFutures() {
    try (Escrow escrow = server(Callbacks.GAME_THREAD)) {
      ProfileStore<Player> players = players(escrow).build();
      Runnable game =
          () -> {
            players
                .load("a")
                .thenCombine(
                    players.load("b"), (a, b) -> escrow.atomic(a, b).run(Game.payment(a, b, 30)))
                .thenCompose(trade -> trade)
                .join();
            players.view("a").thenAcceptBoth(players.load("c"), (a, c) -> {}).join();
            Executor elsewhere = CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS);
            players
                .view("a")
                .thenCompose(a -> CompletableFuture.supplyAsync(() -> "f", elsewhere))
                .thenCompose(players::load)
                .join();
            players.view("a").runAfterBoth(players.load("d"), () -> {}).join();
            players
                .shared("a")
                .updateAndSave(p -> p)
                .exceptionallyCompose(live -> players.shared("e").updateAndSave(p -> p))
                .join();
          };
      CompletableFuture.runAsync(game, gameThread).orTimeout(30, TimeUnit.SECONDS).join();
    }
    assertThat(stored("b")).isEqualTo(Player.of(130));
  }

  @Test
  void aStuckGameThreadStopsNoSaveAndNoClose() {
    Escrow escrow =
        server(
            Callbacks.GAME_THREAD, Timings.defaults().withListenerDeadline(Duration.ofMillis(50)));
    Profile<Player> alice =
        players(escrow)
            .onBeforeSave(p -> {})
            .onClosing((p, why) -> {})
            .build()
            .load("alice")
            .join();
    gameThread.submit(() -> new CompletableFuture<>().get());
    alice.update(p -> p.plus(1));
    alice.save().join();
    assertThat(stored("alice")).isEqualTo(Player.of(101));
    alice.update(p -> p.plus(1));
    escrow.close();
    assertThat(stored("alice")).isEqualTo(Player.of(102));
  }

  @Test
  void aGameExecutorThatHasShutDownStopsNoClose() {
    Escrow escrow = server(Callbacks.GAME_THREAD, Timings.defaults());
    Profile<Player> alice = players(escrow).onClosing((p, why) -> {}).build().load("alice").join();
    alice.update(p -> p.plus(1));
    gameThread.shutdown();
    escrow.close();
    assertThat(stored("alice")).isEqualTo(Player.of(101));
  }

  @Test
  void closeLeavesNoThreads() throws InterruptedException {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    try (Escrow escrow = Escrow.on(table).build()) {
      ProfileStore<Player> players = players(escrow).onChanged((p, v) -> {}).build();
      Profile<Player> alice = players.load("alice").join();
      escrow.atomic(alice).run(tx -> tx.set(alice, Player.of(1))).join();
    }
    Set<Thread> started = new HashSet<>(Thread.getAllStackTraces().keySet());
    started.removeAll(before);
    for (Thread thread : started) {
      thread.join(10_000);
    }
    assertThat(started).noneMatch(Thread::isAlive);
  }
}
