package dev.escrow.internal.profile;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.internal.client.Monitor;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.codec.Schema;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.HistoryStamp;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.lock.HeldLock;
import dev.escrow.internal.payload.Packed;
import dev.escrow.internal.payload.Packer;
import dev.escrow.internal.payload.Unpacker;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A locked profile, and what of it is durable. One operation at a time, except that {@link
 * #abandon} may overtake an unanswered commit.
 */
public final class StoredProfile<T> {
  private final EventLoop loop;
  private final Monitor monitor;
  private final HeldLock lock;
  private final Packer packer;
  private final Checkpointer checkpoints;
  private final List<String> ownersFound;

  private volatile List<String> owners;
  private @Nullable Link last;
  private Checked<T> value;

  /** Whether a load would find {@link #value} as it is, with no template or migration needed. */
  private boolean stored;

  private boolean ownersChanged;
  private @Nullable Packed prepared;

  /** What the lock found, for as long as that has no data that could be opened. */
  private @Nullable Content withoutData;

  StoredProfile(
      EventLoop loop,
      Monitor monitor,
      HeldLock lock,
      Packer packer,
      Checkpointer checkpoints,
      Content settled,
      Schema<T> schema,
      @Nullable List<String> owners) {
    this.loop = loop;
    this.monitor = monitor;
    this.lock = lock;
    this.packer = packer;
    this.checkpoints = checkpoints;
    this.ownersFound = settled.ownersOrDefault(address());
    this.withoutData = settled;
    this.owners = owners != null ? owners : ownersFound;
    this.ownersChanged = !this.owners.equals(ownersFound);
    this.last = settled.last();
    this.value = schema.template();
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

  public HeldLock lock() {
    return lock;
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

  /** The value that would survive a crash. */
  public Checked<T> value() {
    return value;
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
        .thenCompose(copied -> packAsData(live, client))
        .thenCompose(data -> write(live, data, null, client));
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
    Function<Packed, Content.Pending> pending =
        packed -> {
          prepared = packed;
          return new Content.Pending(link, draftOwners, draft.migrations(), packed.payload());
        };
    Content empty = withoutData;
    if (empty != null && !wouldLose(live)) {
      return beforeChange(client)
          .thenCompose(copied -> packer.packData(draft, client))
          .thenCompose(
              packed ->
                  lock.write(
                      empty.withHistory(history()).withPending(pending.apply(packed)), client))
          .thenRun(() -> {});
    }
    return beforeChange(client)
        .thenCompose(copied -> packAsData(live, client))
        .thenCompose(
            data ->
                packer
                    .packDraft(data, draft, client)
                    .thenCompose(packed -> write(live, data, pending.apply(packed), client)));
  }

  /** Takes note that the prepared attempt has won. Nothing needs writing until the next save. */
  public void committed(Checked<T> draft, List<String> draftOwners, Link link) {
    packer.makeCurrent(draft, requireNonNull(prepared));
    prepared = null;
    nowDurable(draft);
    owners = draftOwners;
    last = link;
    reportWritten(packer.currentSize());
  }

  /** Starts a seal in the background, if one is due and more writes will follow. */
  public void sealIfDue() {
    if (!lock.handle().ended().isDone()) {
      packer.sealIfDue();
    }
  }

  /**
   * Commits a draft with one plain write, as {@link HeldLock#commit}.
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
            data -> {
              Content content = content(draft, data, null).withOwners(draftOwners);
              return lock.commit(content, unlock, retrying)
                  .thenAccept(
                      size -> {
                        packer.makeCurrent(draft, data);
                        owners = draftOwners;
                        wrote(draft, content, size);
                      });
            });
  }

  /** Writes the value and frees the lock, with a client that retries forever. */
  public CompletableFuture<Void> release(Checked<T> live, StorageClient client) {
    return beforeSaving(live, client)
        .thenCompose(copied -> packer.packLast(live, client))
        .exceptionallyCompose(
            failure -> abandon(client).thenCompose(freed -> failedFuture(failure)))
        .thenCompose(
            data ->
                lock.unlock(content(live, data, null), client)
                    .thenRun(() -> reportIfNew(live, data.size())))
        .thenRun(() -> nowDurable(live));
  }

  /** As {@link #release}, of what is already durable. That is never the template. */
  public CompletableFuture<Void> release(StorageClient client) {
    return withoutData != null ? lock.unlock(withoutData, client) : release(value, client);
  }

  /** As {@link HeldLock#abandon}. */
  public CompletableFuture<Void> abandon(StorageClient client) {
    return lock.abandon(client);
  }

  /** Deletes any snapshot that was still on its way when the lock ended. */
  public void sweepWhenIdle() {
    if (!packer.idle().isDone()) {
      loop.track(packer.idle().thenCompose(idle -> lock.sweep()));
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

  private CompletableFuture<Void> write(
      Checked<T> live, Packed data, Content.@Nullable Pending pending, StorageClient client) {
    Content content = content(live, data, pending);
    return lock.write(content, client).thenAccept(size -> wrote(live, content, size));
  }

  private Content content(Checked<T> live, Packed data, Content.@Nullable Pending pending) {
    return new Content(owners, live.migrations(), data.payload(), last, pending)
        .withHistory(history());
  }

  private void wrote(Checked<T> live, Content content, int size) {
    packer.wrote(content, size);
    reportIfNew(live, packer.currentSize());
    nowDurable(live);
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
