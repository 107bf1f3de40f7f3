package dev.escrow.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.StoreBuilder;
import dev.escrow.Timings;
import dev.escrow.error.UnsavedProfilesException;
import dev.escrow.storage.InMemoryStorage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The end of a session, in a game that has one thread. A deadlock shows as a timeout. */
@Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ClosingListenersTest {
  private final InMemoryStorage table = new InMemoryStorage();
  private final ExecutorService gameThread = Executors.newSingleThreadExecutor();
  private final Escrow escrow =
      Escrow.on(table)
          .callbackExecutor(gameThread)
          .timings(Timings.defaults().withListenerDeadline(Duration.ofMinutes(5)))
          .build();

  @AfterEach
  void stop() {
    escrow.closeAsync();
    gameThread.shutdownNow();
  }

  private static StoreBuilder<Player> players(Escrow escrow) {
    return escrow.store("players", Player.class).template(Player.NEW);
  }

  private StoreBuilder<Player> playersWithLiveState() {
    return players(escrow).onBeforeSave(profile -> profile.update(p -> Player.of(7)));
  }

  private void onGameThread(Runnable game) {
    CompletableFuture.runAsync(game, gameThread).orTimeout(15, TimeUnit.SECONDS).join();
  }

  private Player stored() {
    try (Escrow other = Escrow.on(table).build()) {
      return players(other).build().view("alice").join().orElseThrow().value();
    }
  }

  @Test
  void aClosingListenerCanReleaseAndWait() {
    Profile<Player> alice =
        playersWithLiveState()
            .onClosing((profile, why) -> profile.release().join())
            .build()
            .load("alice")
            .join();
    onGameThread(escrow::close);
    assertThat(stored()).isEqualTo(Player.of(7));
    assertThat(alice.state()).isEqualTo(Profile.State.ENDED);
  }

  @Test
  void theGameThreadCanWaitForAReleaseThatAnotherThreadBegan() {
    Profile<Player> alice = playersWithLiveState().build().load("alice").join();
    onGameThread(
        () -> {
          CompletableFuture.runAsync(alice::release).join();
          alice.release().join();
        });
    assertThat(stored()).isEqualTo(Player.of(7));
  }

  @Test
  void theGameThreadCanWaitForARejoin() {
    ProfileStore<Player> players = playersWithLiveState().build();
    players.load("alice").join();
    onGameThread(() -> assertThat(players.load("alice").join().get()).isEqualTo(Player.of(7)));
  }

  @Test
  void closeKeepsItsDeadlineThoughAnUpdateFunctionIsStuck() {
    Escrow hasty =
        Escrow.on(table)
            .timings(Timings.defaults().withCloseDeadline(Duration.ofMillis(200)))
            .build();
    Profile<Player> alice = players(hasty).build().load("alice").join();
    CompletableFuture<Void> running = new CompletableFuture<>();
    CompletableFuture<Player> stuck = new CompletableFuture<>();
    gameThread.execute(
        () ->
            alice.update(
                p -> {
                  running.complete(null);
                  return stuck.join();
                }));
    running.join();
    assertThatThrownBy(hasty::close)
        .isInstanceOfSatisfying(
            UnsavedProfilesException.class,
            e -> assertThat(e.unsaved()).containsOnlyKeys(alice.id()));
    stuck.complete(Player.NEW);
  }

  @Test
  void theGameThreadIsAskedForBeforeTheServerIsBuilt() {
    List<Thread> askedFrom = new CopyOnWriteArrayList<>();
    Escrow.on(table).callbackExecutor(task -> askedFrom.add(Thread.currentThread())).build();
    assertThat(askedFrom).containsExactly(Thread.currentThread());
  }
}
