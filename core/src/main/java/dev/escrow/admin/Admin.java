package dev.escrow.admin;

import dev.escrow.Escrow;
import dev.escrow.ProfileId;
import dev.escrow.ProfileStore;
import dev.escrow.Undo;
import dev.escrow.error.InvalidDataException;
import dev.escrow.error.ProfileLockedException;
import dev.escrow.storage.Storage;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads and mends a table while servers use it. Thread-safe, and needs no closing.
 *
 * <p>A call that fails or is killed can simply be made again. Where a person is to confirm a
 * change, make a plan, show its preview, and apply that same plan. Futures complete on a callback
 * thread. Listeners and streams are used on Escrow's own threads, one call at a time, and must not
 * wait for these futures. A malformed key or limit throws at once.
 */
public interface Admin {
  /** The least age that {@link #prune} accepts. No request to storage may be this late. */
  Duration SHORTEST_RETENTION = Duration.ofDays(7);

  /** Starts building an operator's view of this storage. */
  static AdminBuilder on(Storage storage) {
    return new AdminBuilder(storage);
  }

  /** An operator that reports what each call would do, and sends no write at all. */
  Admin dryRun();

  /** What is durable of a profile; empty if neither it nor its inbox is stored. */
  CompletableFuture<Optional<ProfileStatus>> show(ProfileId profile);

  /**
   * The transactions that changed a profile, newest first. Plain updates are not listed. Nor,
   * usually, is a transaction that changed one profile and had no id or memo, unless the store
   * keeps history. Receipts outlast pruning.
   *
   * @param limit from 1 to 1,000
   * @param cursor null, or {@link HistoryPage#next()} of the page before
   */
  CompletableFuture<HistoryPage> history(ProfileId profile, int limit, @Nullable String cursor);

  /** As {@link #history}, of the mail that was sent to a profile and claimed by it. */
  CompletableFuture<HistoryPage> inboxHistory(
      ProfileId profile, int limit, @Nullable String cursor);

  /**
   * The transactions of a profile and its inbox that mention a text, such as an item's id: in their
   * changes, their id or their memo. Only whole words count, so "sword-1" is not in "sword-12".
   */
  CompletableFuture<Trail> find(ProfileId profile, String text);

  /** As {@link #find}, and so on for everyone whom the text came from or went to, by mail too. */
  CompletableFuture<Trail> follow(ProfileId profile, String text);

  /** The transaction that committed with this id, unless it has been pruned. */
  CompletableFuture<Optional<LedgerEntry>> transaction(String id);

  /** The grant of the receipt with this id. */
  CompletableFuture<Optional<LedgerEntry>> receipt(String id);

  /**
   * Writes a profile's data, owners, migrations, inbox and history as JSON, and leaves the stream
   * open. The result is the number of profiles written, here 0 or 1.
   */
  CompletableFuture<Long> export(ProfileId profile, OutputStream json);

  /**
   * As {@link #export}, of every profile that has no other owner, and of every checkpoint and every
   * other transaction of the owner's own. A profile that has other owners too is only named. It
   * scans the table twice. The result counts the profiles of both kinds, and those other
   * transactions.
   */
  CompletableFuture<Long> exportOwner(Owner owner, OutputStream json);

  /** As {@link #exportOwner(Owner, OutputStream)}, with no stores named. */
  default CompletableFuture<Long> exportOwner(String owner, OutputStream json) {
    return exportOwner(Owner.of(owner), json);
  }

  /**
   * As {@link #export}, of every profile in a store, and of every id and receipt that they have
   * used. It scans the table twice, and is no snapshot.
   */
  CompletableFuture<Long> exportStore(String store, OutputStream json);

  /**
   * Stores the profiles of an export. One that is in a live session is refused, unless its store
   * allows remote transactions. Each is one transaction with its inbox, and is in the ledger. A
   * profile that is new to this table brings its history along, so its ids and receipts stay used.
   * The whole file is checked first: a bad one fails with an {@link InvalidDataException} that
   * gives the line, and changes nothing. The game's validators do not run until the next load.
   *
   * @param file opens the same file each time
   */
  CompletableFuture<Void> importFrom(
      Callable<InputStream> file, Overwrite overwrite, Consumer<Imported> results);

  /** As the other {@code importFrom}, where true stands for {@link Overwrite#UPDATES}. */
  default CompletableFuture<Void> importFrom(
      Callable<InputStream> file, boolean overwrite, Consumer<Imported> results) {
    return importFrom(file, overwrite ? Overwrite.UPDATES : Overwrite.NOTHING, results);
  }

  /** Reports what {@code importFrom} would do, writes nothing, and returns that as a plan. */
  CompletableFuture<ImportPlan> planImport(
      Callable<InputStream> file, Overwrite overwrite, Consumer<Imported> preview);

  /** As {@link ProfileStore#viewAt}, of the data as it was stored. */
  CompletableFuture<Optional<PastProfile>> viewAt(ProfileId profile, Instant time);

  /**
   * Restores each profile as {@link ProfileStore#restore} does, in a transaction of its own, and
   * reports each in no particular order. One that has been restored to this very time is left
   * alone, so a second run does only the rest. The operator has no migrations, so a migration since
   * the checkpoint is a conflict, and the game's validators do not run until the next load.
   */
  CompletableFuture<Void> restore(
      Collection<ProfileId> profiles, RestoreOptions options, Consumer<Restored> results);

  /** As {@link Escrow#undo}, but the game's validators do not run until the next load. */
  CompletableFuture<Optional<Undo>> undo(String id, String... quantities);

  /** As {@link #undo}, of the grant of a purchase. */
  CompletableFuture<Optional<Undo>> undoReceipt(String id, String... quantities);

  /**
   * Erases a profile with its inbox and its checkpoints, and removes its key, its owners and the
   * ids and memos of its transactions from the ledger. A live session is asked to end, and is
   * forced after the wait limit. Once begun, the profile cannot be loaded until an erasure
   * finishes. The key stays in a tombstone, which {@link #prune} removes after {@link
   * #SHORTEST_RETENTION}. It scans the table.
   */
  CompletableFuture<Erasure> erase(ProfileId profile);

  /** Looks at what {@link #erase} would erase, and writes nothing. */
  CompletableFuture<ErasurePlan> planErase(ProfileId profile);

  /**
   * As {@link #erase}, of every profile that has no other owner. A profile with others only loses
   * this one, after its holder has saved and let go; if the holder will not, the rest is done and
   * the call fails with a {@link ProfileLockedException}. It scans the table twice.
   */
  CompletableFuture<Erasure> eraseOwner(Owner owner);

  /** As {@link #eraseOwner(Owner)}, with no stores named. */
  default CompletableFuture<Erasure> eraseOwner(String owner) {
    return eraseOwner(Owner.of(owner));
  }

  /**
   * Finds what {@code eraseOwner} would erase, with one scan, and writes nothing. The plan reports
   * a holder that will not let go in {@link Erasure#locked}, beside all that it did.
   */
  CompletableFuture<ErasurePlan> planEraseOwner(Owner owner);

  /**
   * Frees a profile's lock. A live holder is asked to save and let go, and the call fails with a
   * {@link ProfileLockedException} if it has not by the wait limit.
   *
   * @param force takes the lock at once instead, which loses the holder's unsaved updates
   */
  CompletableFuture<Unlocked> unlock(ProfileId profile, boolean force);

  /** Looks at the lock that {@link #unlock} would free, and writes nothing. */
  CompletableFuture<UnlockPlan> planUnlock(ProfileId profile, boolean force);

  /**
   * Deletes the records of transactions older than this, which frees their ids, and the checkpoints
   * that have outlived their store's retention. It clears up after dead servers and erasures.
   * Receipts are kept, as is any record that a profile still needs.
   */
  CompletableFuture<Pruning> prune(Duration olderThan);

  /** Reads the whole table, reports its problems, and writes nothing. Returns the items read. */
  default CompletableFuture<Long> check(Consumer<Finding> findings) {
    return check(TableRestore.RECENT, findings);
  }

  /**
   * As {@link #check(Consumer)}, with what the operator knows of the backup that the table was
   * restored from.
   */
  CompletableFuture<Long> check(TableRestore restore, Consumer<Finding> findings);

  /** As {@link #check}, and mends each finding whose kind is repairable. */
  default CompletableFuture<Long> repair(Consumer<Finding> findings) {
    return repair(TableRestore.RECENT, findings);
  }

  /** As {@link #repair(Consumer)}. Run it before any server uses a restored table. */
  CompletableFuture<Long> repair(TableRestore restore, Consumer<Finding> findings);
}
