package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.admin.Admin;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.HistoryStamp;
import dev.escrow.internal.format.Tombstone;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;

/**
 * Deletes heads that hold no data, which say no more than no head does.
 *
 * <p>Invariant: a head goes only when it is older than any request can be. Otherwise a late copy of
 * the write that created it could bring its versions back, and with them its old holders' writes.
 *
 * @param ledgerCutoff the time before which transactions are being pruned
 */
record EmptyHeads(Job job, Instant ledgerCutoff) {
  /** Returns whether the head, which is stored as this item, was deleted. */
  CompletableFuture<Boolean> prune(Head head, Item item) {
    if (Head.mayHoldData(item) || head.erasing() || head.lock() != null) {
      return completedFuture(false);
    }
    Tombstone tombstone = head.content().tombstone();
    return tombstone == null ? pruneUnused(head, item) : pruneTombstone(head, tombstone);
  }

  /**
   * It has no date, so one run gives it one and a later run deletes it. One that was forced stays:
   * its last holder may yet need it to learn a write's fate.
   */
  private CompletableFuture<Boolean> pruneUnused(Head head, Item item) {
    if (head.forced() != null) {
      return completedFuture(false);
    }
    Instant since = Head.unusedSince(item);
    if (since == null) {
      return job.send(
              StorageCall.write(
                  Head.markedUnused(item, job.now()), Condition.exactly(item.version())))
          .thenApply(marked -> false);
    }
    return outlivedRequests(since) ? delete(head) : completedFuture(false);
  }

  private CompletableFuture<Boolean> pruneTombstone(Head head, Tombstone tombstone) {
    if (tombstone.cause() == Tombstone.Cause.DELETED_FOR_GOOD
        || !outlivedRequests(tombstone.time())) {
      return completedFuture(false);
    }
    if (!tombstone.isErasure() && !tombstone.time().isBefore(ledgerCutoff)) {
      return completedFuture(false); // It leads to its transactions, which an import must not undo.
    }
    HistoryStamp history = head.content().history();
    // A deleted profile's checkpoints are read only through its head.
    if (history != null && history.written().plus(history.retention().keep()).isAfter(job.now())) {
      return completedFuture(false);
    }
    // Only the tombstone leads a later erasure of its owner to mail that came late.
    return new Heads(job)
        .readOrSalvage(Address.inboxOf(head.address().id()))
        .thenApply(inbox -> inbox.filter(it -> !it.content().payloads().isEmpty()).isPresent())
        .thenCompose(hasMail -> hasMail ? completedFuture(false) : delete(head));
  }

  private boolean outlivedRequests(Instant since) {
    return !since.plus(Admin.SHORTEST_RETENTION).isAfter(job.now());
  }

  private CompletableFuture<Boolean> delete(Head head) {
    return job.send(StorageCall.delete(head.toItem()));
  }
}
