package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.admin.Pruning;
import dev.escrow.error.EscrowException;
import dev.escrow.internal.async.Futures;
import dev.escrow.internal.io.Call;
import dev.escrow.internal.record.Address;
import dev.escrow.internal.record.Content;
import dev.escrow.internal.record.Head;
import dev.escrow.internal.record.Journal;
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

  /** Each batch of records costs a scan of the table. */
  Pruner(Job job, Duration olderThan, int batchSize) {
    this.job = job;
    this.cutoff = job.now().minus(olderThan);
    this.batchSize = batchSize;
  }

  CompletableFuture<Pruning> run() {
    Inspection upkeep =
        new Inspection(job, found -> leftovers += found.kind().repairable() ? 1 : 0, false);
    return job.scan(Journal.TRANSACTIONS, "", this::list)
        .thenCompose(listed -> upkeep.run(page -> spareNeeded(page).thenCompose(this::dropEmpty)))
        .thenCompose(scanned -> deleteBatch())
        .thenApply(done -> new Pruning(transactions, stillNeeded, leftovers, emptyProfiles));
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
      return Journal.parse(record, null).touched().isBefore(cutoff);
    } catch (EscrowException unreadable) {
      return false;
    }
  }

  /** A head that cannot be read may need any record, so it stops the run before any delete. */
  private CompletableFuture<List<Head>> spareNeeded(List<Item> page) {
    List<Head> heads = new ArrayList<>();
    for (Item item : page) {
      Heads.addressOfHead(item).ifPresent(address -> heads.add(Head.parse(address, item)));
    }
    for (Head head : heads) {
      Content.Pending pending = head.content().pending();
      if (pending != null && batch.remove(pending.link().journal()) != null) {
        stillNeeded++;
      }
    }
    return completedFuture(heads);
  }

  /**
   * A free head without data says no more than no head does, and its successor starts at a random
   * epoch. One that was forced stays: its last holder may yet need it to learn a write's fate.
   */
  private CompletableFuture<Void> dropEmpty(List<Head> heads) {
    List<Head> empty =
        heads.stream()
            .filter(it -> it.content().data() == null && !it.erasing())
            .filter(it -> it.lock() == null && it.forced() == null)
            .toList();
    return job.each(
        empty,
        head ->
            job.send(Call.delete(head.toItem()))
                .thenAccept(deleted -> emptyProfiles += deleted ? 1 : 0));
  }

  private CompletableFuture<Void> deleteBatch() {
    return job.each(
            batch.entrySet(),
            old ->
                job.send(Call.delete(Journal.key(old.getKey()), old.getValue()))
                    .thenAccept(deleted -> transactions += deleted ? 1 : 0))
        .thenRun(batch::clear);
  }
}
