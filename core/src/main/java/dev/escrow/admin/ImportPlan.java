package dev.escrow.admin;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** An import that has been previewed, with the state in which it saw each profile. Thread-safe. */
public interface ImportPlan {
  /**
   * Does what the preview showed, and no more. A profile that has changed since is refused as
   * {@link Imported.Status#CHANGED}, and one that the preview refused stays refused. If the file
   * has changed, it fails with an {@link dev.escrow.error.InvalidDataException} and stores nothing.
   */
  CompletableFuture<Void> apply(Consumer<Imported> results);
}
