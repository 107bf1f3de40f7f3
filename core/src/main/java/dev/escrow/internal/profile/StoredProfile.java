package dev.escrow.internal.profile;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.internal.client.Monitor;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.HistoryStamp;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.format.Tombstone;
import dev.escrow.internal.lock.HeadWriter;
import dev.escrow.internal.lock.HeldLock;
import dev.escrow.internal.lock.OptimisticWriter;
import dev.escrow.internal.payload.Packed;
import dev.escrow.internal.payload.Packer;
import dev.escrow.internal.payload.Unpacker;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.storage.Value;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A profile that this server may write, and what of it is durable. One operation at a time, except
 * that {@link #abandon} may overtake an unanswered commit.
 */
public final class StoredProfile<T> {
  private final EventLoop loop;
  private final Monitor monitor;
  private final HeadWriter lock;
  private final Packer packer;
  private final Checkpointer checkpoints;
  private final ProfileType<T> type;
  private final List<String> ownersFound;
  private volatile List<String> owners;
  private @Nullable Link last;
  private Checked<T> value;

  /** Whether a load would find {@link #value} as it is, with no template or migration needed. */
  private boolean stored;

  private boolean ownersChanged;
  private @Nullable Packed preparedDraft;
  private Content.@Nullable Pending prepared;

  /** What the head holds, for as long as that has no data that could be opened. */
  private @Nullable Content withoutData;

  /** Those that the head shows, which an index has too. */
  private Map<String, Value> attributes;

  private boolean mustSettle;

  private volatile @Nullable Map<String, Value> draftAttributes;

  StoredProfile(
      EventLoop loop,
      Monitor monitor,
      HeadWriter lock,
      Packer packer,
      Checkpointer checkpoints,
      Content settled,
      ProfileType<T> type,
      @Nullable List<String> owners) {
    this.loop = loop;
    this.monitor = monitor;
    this.lock = lock;
    this.packer = packer;
    this.type = type;
    this.checkpoints = checkpoints;
    this.ownersFound = settled.ownersOrDefault(address());
    this.withoutData = settled;
    this.owners = owners != null ? owners : ownersFound;
    this.ownersChanged = !this.owners.equals(ownersFound);
    this.last = settled.last();
    this.value = type.schema().template();
    this.attributes = settled.attributes();
    this.mustSettle = !attributes.equals(lock.acquired().content().attributes());
  }

  void startFrom(Checked<T> opened, Unpacker.Unpacked data, List<String> storedMigrations) {
    value = opened;
    withoutData = null;
    stored = opened.migrations().equals(storedMigrations);
    packer.startFrom(data.packed(), stored ? opened : null);
    if (!stored) {
      checkpoints.migrated(
          new Checkpointer.Superseded(data::bytes, storedMigrations, ownersFound, last));
    }
  }

  public HeadWriter lock() {
    return lock;
  }

  /** The lock of a session, or of any profile that is not being written optimistically. */
  public HeldLock heldLock() {
    return (HeldLock) lock;
  }

  public boolean isOptimistic() {
    return lock instanceof OptimisticWriter;
  }

  /** Whether the lock is a session's on another server, which wants it back. */
  public boolean isBorrowed() {
    return lock.acquired().borrower() != null;
  }

  /** Any thread. */
  public Address address() {
    return lock.acquired().address();
  }

  /** Any thread. */
  public List<String> owners() {
    return owners;
  }

  /** The newest transaction in this profile's history. */
  public @Nullable Link last() {
    return last;
  }

  /** What the head says about its checkpoints; null if the profile keeps none. */
  public @Nullable HistoryStamp history() {
    return checkpoints.stamp();
  }

  /** Makes the next change take a checkpoint first, if the profile keeps any. Any thread. */
  public void requestCheckpoint() {
    checkpoints.request();
  }

  /** Gives the next draft these attributes, where the type cannot work them out. Any thread. */
  public void attributeDraft(@Nullable Map<String, Value> others) {
    draftAttributes = others;
  }

  /** The value that would survive a crash. */
  public Checked<T> value() {
    return value;
  }

  /** Whether the profile has data, sound or not. */
  public boolean exists() {
    return withoutData == null || withoutData.data() != null;
  }

  /**
   * Whether the head shows something that a commit has changed: an attribute, or that it has data.
   */
  boolean mustSettle() {
    return mustSettle;
  }

  /** As {@link Packer#bytesOf}. */
  public byte[] bytesOf(Checked<T> live) {
    return packer.bytesOf(live);
  }

  /** Whether a crash now would lose anything, given the live value. */
  public boolean wouldLose(Checked<T> live) {
    return live != value || ownersChanged;
  }

  /** Whether storage holds the live value itself. */
  public boolean holds(Checked<T> live) {
    return stored && !wouldLose(live);
  }

  /** Writes the value, which also settles the last transaction. */
  public CompletableFuture<Void> save(Checked<T> live, StorageClient client) {
    return beforeSaving(live, client)
        .thenCompose(copied -> contentOf(live, client))
        .thenCompose(content -> write(live, content, client));
  }

  /**
   * Writes the value with a draft beside it, which counts if the link's attempt wins. A profile
   * that has no data gets none, so that an abort creates nothing.
   */
  public CompletableFuture<Void> prepare(
      Checked<T> live,
      Checked<T> draft,
      List<String> draftOwners,
      Link link,
      StorageClient client) {
    Map<String, Value> given = draftAttributes;
    Function<Packed, CompletableFuture<Content.Pending>> pending =
        packed ->
            (given != null ? completedFuture(given) : attributesOf(draft))
                .thenApply(
                    drafted -> {
                      preparedDraft = packed;
                      prepared =
                          new Content.Pending(
                              link,
                              draftOwners,
                              draft.migrations(),
                              packed.payload(),
                              null,
                              drafted);
                      return prepared;
                    });
    Content empty = withoutData;
    // After a failed save, later deltas build on chunks that a head with no data would free.
    if (empty != null && !wouldLose(live) && !packer.hasData()) {
      return beforeChange(client)
          .thenCompose(copied -> packer.packData(draft, client))
          .thenCompose(pending)
          .thenCompose(it -> lock.write(empty.withHistory(history()).withPending(it), client))
          .thenRun(() -> {});
    }
    return beforeChange(client)
        .thenCompose(copied -> packAsData(live, client))
        .thenCompose(
            data ->
                packer
                    .packDraft(data, draft, client)
                    .thenCompose(pending)
                    .thenCombine(content(live, data), (it, content) -> content.withPending(it)))
        .thenCompose(content -> write(live, content, client));
  }

  /** As {@link #prepare}, of the profile's deletion. */
  public CompletableFuture<Void> prepareDeletion(Checked<T> live, Link link, StorageClient client) {
    Tombstone.Cause cause =
        type.firstLoad() == null ? Tombstone.Cause.DELETED : Tombstone.Cause.DELETED_FOR_GOOD;
    Content.Pending deletion =
        new Content.Pending(
            link,
            owners,
            List.of(),
            null,
            new Tombstone(loop.scheduler().now(), null, cause),
            Map.of());
    prepared = deletion;
    checkpoints.request();
    return withoutData != null
        ? lock.write(withoutData.withPending(deletion), client).thenRun(() -> {})
        : beforeChange(client)
            .thenCompose(copied -> contentOf(live, client))
            .thenCompose(content -> write(live, content.withPending(deletion), client));
  }

  /**
   * Takes note that the prepared attempt has won. Usually nothing needs writing until the next
   * save.
   */
  public void committed(Checked<T> draft) {
    Content.Pending won = requireNonNull(prepared);
    owners = won.owners();
    last = won.link();
    mustSettle = won.draft() == null || !won.attributes().equals(attributes);
    attributes = won.attributes();
    if (won.draft() == null) {
      withoutData = won.applied(history());
    } else {
      packer.makeCurrent(draft, requireNonNull(preparedDraft));
      nowDurable(draft);
      reportWritten(packer.currentSize());
    }
    prepared = null;
    preparedDraft = null;
  }

  /** Starts a seal in the background, if one is due and more writes will follow. */
  public void sealIfDue() {
    if (!lock.isOver()) {
      packer.sealIfDue();
    }
  }

  /**
   * Commits a draft with one plain write, as {@link HeadWriter#commit}.
   *
   * @param client for the snapshot that the write may need first
   * @param retrying for the write
   */
  public CompletableFuture<Void> commitAlone(
      Checked<T> draft,
      List<String> draftOwners,
      boolean unlock,
      StorageClient client,
      StorageClient retrying) {
    return beforeChange(client)
        .thenCompose(
            copied -> unlock ? packer.packLast(draft, client) : packer.packData(draft, client))
        .thenCompose(
            data ->
                content(draft, data)
                    .thenApply(content -> content.withOwners(draftOwners))
                    .thenCompose(
                        content ->
                            lock.commit(content, unlock, retrying)
                                .thenAccept(
                                    size -> {
                                      packer.makeCurrent(draft, data);
                                      owners = draftOwners;
                                      wrote(draft, content, size);
                                    })));
  }

  /** Writes the value and frees the lock, with a client that retries forever. */
  public CompletableFuture<Void> release(Checked<T> live, StorageClient client) {
    return beforeSaving(live, client)
        .thenCompose(copied -> packer.packLast(live, client))
        .exceptionallyCompose(
            failure -> abandon(client).thenCompose(freed -> failedFuture(failure)))
        .thenCompose(
            data ->
                content(live, data)
                    .thenCompose(content -> lock.unlock(content, client))
                    .thenRun(() -> reportIfNew(live, data.size())))
        .thenRun(() -> nowDurable(live));
  }

  /** As {@link #release}, of what is already durable. That is never the template. */
  public CompletableFuture<Void> release(StorageClient client) {
    if (lock.isOver() || (isOptimistic() && !mustSettle)) {
      return Futures.done();
    }
    return withoutData != null ? lock.unlock(withoutData, client) : release(value, client);
  }

  /** Writes the value for a borrower. If that fails before the lock is over, nothing was lent. */
  CompletableFuture<Void> lend(
      Checked<T> live, String borrower, StorageClient client, StorageClient retrying) {
    return beforeSaving(live, client)
        .thenCompose(copied -> packer.packLast(live, client))
        .thenCompose(data -> content(live, packer.makeCurrent(live, data)))
        .thenCompose(content -> heldLock().lend(content, borrower, retrying))
        .thenAccept(
            written -> {
              if (written) {
                nowDurable(live);
              }
            });
  }

  /** As {@link HeadWriter#abandon}. */
  public CompletableFuture<Void> abandon(StorageClient client) {
    return lock.abandon(client);
  }

  /** Deletes any snapshot that was still on its way when the lock ended. */
  public void sweepWhenIdle() {
    if (!packer.idle().isDone()) {
      loop.trackCleanup(packer.idle().thenCompose(idle -> lock.sweep()));
    }
  }

  private CompletableFuture<Void> beforeSaving(Checked<T> live, StorageClient client) {
    return holds(live) ? Futures.done() : beforeChange(client);
  }

  private CompletableFuture<Void> beforeChange(StorageClient client) {
    if (lock.isOver()) {
      return Futures.done(); // The write will fail, and the profile may have been erased.
    }
    return withoutData != null
        ? checkpoints.beforeFirstData(withoutData, client)
        : checkpoints.beforeChange(
            new Checkpointer.Superseded(
                value::bytes, value.migrations(), ownersChanged ? ownersFound : owners, last),
            client);
  }

  private CompletableFuture<Packed> packAsData(Checked<T> live, StorageClient client) {
    return packer
        .packData(live, client)
        .thenApply(
            packed -> {
              packer.makeCurrent(live, packed);
              sealIfDue(); // Beside this write, so that the next one finds it done.
              return packed;
            });
  }

  private CompletableFuture<Content> contentOf(Checked<T> live, StorageClient client) {
    return packAsData(live, client).thenCompose(data -> content(live, data));
  }

  private CompletableFuture<Content> content(Checked<T> live, Packed data) {
    return attributesOf(live)
        .thenApply(
            new Content(owners, live.migrations(), data.payload(), last, null)
                    .withHistory(history())
                ::withAttributes);
  }

  private CompletableFuture<Map<String, Value>> attributesOf(Checked<T> checked) {
    Attributes<T> declared = type.attributes();
    if (declared == null || declared.isEmpty()) {
      return completedFuture(declared == null ? attributes : Map.of());
    }
    return loop.work(() -> declared.of(checked.get()));
  }

  private CompletableFuture<Void> write(Checked<T> live, Content content, StorageClient client) {
    return lock.write(content, client).thenAccept(size -> wrote(live, content, size));
  }

  private void wrote(Checked<T> live, Content content, int size) {
    packer.wrote(content, size);
    reportIfNew(live, packer.currentSize());
    nowDurable(live);
    attributes = content.attributes();
    mustSettle = false;
  }

  private void nowDurable(Checked<T> live) {
    value = live;
    stored = true;
    withoutData = null;
    ownersChanged = false;
  }

  private void reportIfNew(Checked<T> live, int size) {
    if (!holds(live)) {
      reportWritten(size);
    }
  }

  private void reportWritten(int size) {
    if (!address().inbox()) {
      monitor.report(metrics -> metrics.profileWritten(address().id().store(), size));
    }
  }
}
