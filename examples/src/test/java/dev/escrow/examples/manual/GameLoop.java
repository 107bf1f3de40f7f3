package dev.escrow.examples.manual;

import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.storage.Storage;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** A game whose state only its own thread may touch. */
final class GameLoop {
  private final BlockingQueue<Runnable> callbacks = new ArrayBlockingQueue<>(10_000);
  private final Map<Profile<Hero>, Integer> liveLevels = new HashMap<>();
  private final Escrow escrow;
  private final ProfileStore<Hero> heroes;

  GameLoop(Storage storage) {
    escrow = Escrow.on(storage).callbackExecutor(this::post).build();
    heroes =
        escrow
            .store("heroes", Hero.class)
            .template(new Hero(100, 1))
            .onBeforeSave(this::copyLiveStateIn)
            .onSessionEnded((profile, reason) -> liveLevels.remove(profile))
            .build();
  }

  void tick() {
    for (Runnable callback; (callback = callbacks.poll()) != null; ) {
      callback.run();
    }
  }

  void join(String player) {
    heroes.load(player).thenAccept(profile -> liveLevels.put(profile, profile.get().level()));
  }

  void stop() {
    escrow.close(); // runs the before-save listeners right here, on the game's thread
  }

  private void copyLiveStateIn(Profile<Hero> profile) {
    // Read it now: the update may run later, on another thread. Leave what trades change alone.
    Integer level = liveLevels.get(profile);
    if (level != null) {
      profile.update(hero -> new Hero(hero.coins(), level));
    }
  }

  private void post(Runnable callback) {
    try {
      callbacks.put(callback); // a full queue holds up only other callbacks
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
  }

  /** Levels everyone up, and says whether anyone is playing. */
  boolean levelUp() {
    liveLevels.replaceAll((profile, level) -> level + 1);
    return !liveLevels.isEmpty();
  }
}
