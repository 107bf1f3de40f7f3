package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.admin.Admin;
import dev.escrow.admin.Pruning;
import dev.escrow.error.EscrowException;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.HistoryStamp;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.format.Tombstone;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.storage.Item;
import dev.escrow.storage.Version;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Lists old journal records, then scans the heads, then deletes the records that no pending names.
 *
 * <p>Invariant: a pending that a record decides was stored before that decision, so a scan after
 * the listing sees it unless it is settled. Any later commit or ruling changes the record's
 * version, and so fails the delete.
 */
final class Pruner {
  private final Job job;
  private final Instant cutoff;
  private final int batchSize;
  private final Map<String, Version> batch = new LinkedHashMap<>();
  private long transactions;
  private long stillNeeded;
  private long leftovers;
  private long emptyProfiles;
  private long checkpoints;

  /** Each batch of records costs a scan of the table. */
  Pruner(Job job, Duration olderThan, int batchSize) {
    this.job = job;
    this.cutoff = job.now().minus(olderThan);
    this.batchSize = batchSize;
  }

  CompletableFuture<Pruning> run() {
    Inspection upkeep =
        new Inspection(
            job,
            found -> leftovers += found.kind().repairable() ? 1 : 0,
            false,
            Inspection.NOTHING);
    Receipts receipts = new Receipts(job);
    return job.scan(Journal.TRANSACTIONS, Journal.SORT, this::list)
        .thenCompose(
            listed ->
                upkeep.run(
                    page ->
                        spareNeeded(page)
                            .thenCompose(heads -> job.each(heads, this::dropIfEmpty))
                            .thenCompose(dropped -> job.each(page, receipts::index))
                            .thenCompose(indexed -> new StoredCheckpoints(job).prune(page))
                            .thenAccept(deleted -> checkpoints += deleted)))
        .thenCompose(scanned -> deleteBatch())
        .thenApply(
            done -> new Pruning(transactions, stillNeeded, leftovers, emptyProfiles, checkpoints));
  }

  private CompletableFuture<Void> list(List<Item> records) {
    for (Item record : records) {
      if (isOld(record)) {
        batch.put(record.key().partition(), record.version());
      }
    }
    return batch.size() < batchSize
        ? Futures.done()
        : job.scan("", Address.HEAD, this::spareNeeded).thenCompose(scanned -> deleteBatch());
  }

  private boolean isOld(Item record) {
    try {
      return Recorded.isJournalRecord(record)
          && Journal.parse(record, null).touched().isBefore(cutoff);
    } catch (EscrowException unreadable) {
      return false;
    }
  }

  /** A head of a newer format may need any record, so it stops the run before any delete. */
  private CompletableFuture<List<Head>> spareNeeded(List<Item> page) {
    List<Head> heads = new ArrayList<>();
    for (Item item : page) {
      Heads.addressOfHead(item)
          .ifPresent(
              address -> {
                heads.add(Salvage.parse(address, item));
                Salvage.journalOfPending(item).ifPresent(this::spare);
              });
    }
    return completedFuture(heads);
  }

  private void spare(String journal) {
    stillNeeded += batch.remove(journal) == null ? 0 : 1;
  }

  /**
   * A free head without data says no more than no head does, and its successor starts at a random
   * epoch. One that was forced stays: its last holder may yet need it to learn a write's fate. A
   * tombstone stays until no write from before it can arrive.
   */
  private CompletableFuture<?> dropIfEmpty(Head head) {
    Content content = head.content();
    if (!content.payloads().isEmpty() || head.erasing() || head.lock() != null) {
      return Futures.done();
    }
    Tombstone tombstone = content.tombstone();
    if (tombstone == null) {
      return head.forced() == null ? drop(head) : Futures.done();
    }
    if (tombstone.cause() == Tombstone.Cause.DELETED_FOR_GOOD
        || tombstone.time().plus(Admin.SHORTEST_RETENTION).isAfter(job.now())) {
      return Futures.done();
    }
    HistoryStamp history = content.history();
    if (history != null && history.written().plus(history.retention().keep()).isAfter(job.now())) {
      return Futures.done(); // A deleted profile's checkpoints are read only through its head.
    }
    // Only the tombstone leads a later erasure of its owner to mail that came late.
    return new Heads(job)
        .readOrSalvage(Address.inboxOf(head.address().id()))
        .thenApply(inbox -> inbox.filter(it -> !it.content().payloads().isEmpty()).isPresent())
        .thenCompose(hasMail -> hasMail ? Futures.done() : drop(head));
  }

  private CompletableFuture<Void> drop(Head head) {
    return job.send(StorageCall.delete(head.toItem()))
        .thenAccept(deleted -> emptyProfiles += deleted ? 1 : 0);
  }

  private CompletableFuture<Void> deleteBatch() {
    return job.each(
            batch.entrySet(),
            old ->
                job.send(StorageCall.delete(Journal.key(old.getKey()), old.getValue()))
                    .thenAccept(deleted -> transactions += deleted ? 1 : 0))
        .thenRun(batch::clear);
  }
}
