package dev.escrow;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Settings for one transaction. All are optional. Not thread-safe. */
public interface TransactionBuilder {
  /**
   * Makes the transaction commit at most once, however often and wherever it is retried. Use an id
   * that survives retries, such as the offer's: 1 to 256 characters of valid Unicode. Ids are
   * global, so one that is meant per player must contain the player's key.
   */
  TransactionBuilder id(String id);

  /** A note for the ledger: at most 256 characters of valid Unicode. */
  TransactionBuilder memo(String memo);

  /** False skips the {@link Policy}, for a trade that moves nothing bought with money. */
  TransactionBuilder paid(boolean paid);

  /** Changes this call's retries, wait limit, {@code lockTtl} or {@code txTtl}. */
  TransactionBuilder timings(UnaryOperator<Timings> change);

  /**
   * Runs the body on a worker thread, at most once unless the server is stateless, then commits all
   * that it changed or nothing. The future never fails: every ending is an {@link Outcome}.
   * Cancelling it stops nothing.
   */
  CompletableFuture<Outcome> run(Consumer<Transaction> body);

  /** As {@link #run}, for a body that returns a value. */
  <R> CompletableFuture<Result<R>> call(Function<Transaction, R> body);
}
