package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.admin.Pruning;
import dev.escrow.error.EscrowException;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Journal;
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
                            .thenCompose(heads -> job.each(heads, this::pruneIfEmpty))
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
  private CompletableFuture<List<Map.Entry<Head, Item>>> spareNeeded(List<Item> page) {
    List<Map.Entry<Head, Item>> heads = new ArrayList<>();
    for (Item item : page) {
      Heads.addressOfHead(item)
          .ifPresent(
              address -> {
                heads.add(Map.entry(Salvage.parse(address, item), item));
                Salvage.journalOfPending(item).ifPresent(this::spare);
              });
    }
    return completedFuture(heads);
  }

  private void spare(String journal) {
    stillNeeded += batch.remove(journal) == null ? 0 : 1;
  }

  private CompletableFuture<Void> pruneIfEmpty(Map.Entry<Head, Item> stored) {
    return new EmptyHeads(job, cutoff)
        .prune(stored.getKey(), stored.getValue())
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
