package dev.escrow.examples.manual;

import dev.escrow.Escrow;
import dev.escrow.storage.Storage;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** A game whose state only its own thread may touch. */
final class GameLoop {
  private final BlockingQueue<Runnable> callbacks = new ArrayBlockingQueue<>(10_000);
  private final Escrow escrow;
  private final LiveHeroes heroes;

  GameLoop(Storage storage) {
    escrow = Escrow.on(storage).callbackExecutor(this::post).build();
    heroes = new LiveHeroes(escrow);
  }

  void tick() {
    for (Runnable callback; (callback = callbacks.poll()) != null; ) {
      callback.run();
    }
  }

  void stop() {
    escrow.close(); // runs the before-save listeners right here, on the game's thread
  }

  private void post(Runnable callback) {
    try {
      callbacks.put(callback); // a full queue holds up only other callbacks
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
  }

  LiveHeroes heroes() {
    return heroes;
  }
}
