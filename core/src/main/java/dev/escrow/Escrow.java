package dev.escrow;

import dev.escrow.error.UnsavedProfilesException;
import dev.escrow.storage.Storage;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * One game server's connection to its profiles. Build one for the process, and close it on the way
 * out. Thread-safe.
 */
public interface Escrow extends AutoCloseable {
  /** Starts building a server on this storage. Nothing is sent until the first call needs it. */
  static EscrowBuilder on(Storage storage) {
    return new EscrowBuilder(storage);
  }

  /**
   * Starts building a store of profiles.
   *
   * @param name 1 to 64 ASCII letters, digits, dots, dashes and underscores; once per server
   */
  <T> StoreBuilder<T> store(String name, Class<T> type);

  /** Starts a transaction over one or more profiles of any of this server's stores. */
  default TransactionBuilder atomic(Participant<?>... participants) {
    return atomic(List.of(participants));
  }

  /** Starts a transaction over one or more profiles of any of this server's stores. */
  TransactionBuilder atomic(Collection<? extends Participant<?>> participants);

  /**
   * Looks a transaction up, writing nothing: {@link Outcome.Committed} if it has committed on any
   * server, {@link Outcome.Pending} while this server is still running it. Empty means only "not so
   * far": another server's commit may be on its way. To be sure, run it again under the same id.
   */
  CompletableFuture<Optional<Outcome>> outcome(String id);

  /**
   * Plans to take back the transaction with this id, and writes nothing. Empty if the ledger has
   * none. This server must have the store of every party, whose validators check the result.
   *
   * @param quantities as for {@link ProfileStore#restore}
   */
  CompletableFuture<Optional<Undo>> undo(String id, String... quantities);

  /** As {@link #undo}, of the grant of a purchase, such as one that was refunded. */
  CompletableFuture<Optional<Undo>> undoReceipt(String receiptId, String... quantities);

  /** The name that other servers and operators see on this server's locks. */
  String serverId();

  /**
   * Whether storage is answering and this server can work. It sends no request, so a game can call
   * it often, and pause trading while there is a problem.
   */
  Health health();

  /** As {@link #close()}, without blocking. */
  CompletableFuture<Void> closeAsync();

  /**
   * Lets running work finish, then saves and unlocks every profile in parallel, within {@link
   * Timings#closeDeadline()}. Safe on the game's own thread, and to call twice.
   *
   * @throws UnsavedProfilesException naming every profile that could not be saved
   */
  @Override
  void close();
}
