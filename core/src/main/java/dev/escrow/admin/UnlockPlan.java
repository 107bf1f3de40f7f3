package dev.escrow.admin;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The one lock that held a profile when an operator looked. Thread-safe. */
public interface UnlockPlan {
  /** The server that held it, alive or not. */
  Optional<String> holder();

  /** What {@link #apply} would do. It writes nothing. */
  CompletableFuture<Unlocked> preview();

  /** Frees that lock. A lock that was taken since is left alone, as {@link Unlocked#CHANGED}. */
  CompletableFuture<Unlocked> apply();
}
