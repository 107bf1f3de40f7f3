package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.ProfileId;
import dev.escrow.error.CorruptDataException;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.format.ReceiptPointer;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Keeps the {@link ReceiptPointer pointers} by which a pruned history still lists its receipts. */
record Receipts(Job job) {

  /** A profile's pointers, newest first. */
  CompletableFuture<List<ReceiptPointer>> of(Address address) {
    return list(address)
        .thenApply(
            items ->
                items.stream()
                    .map(item -> ReceiptPointer.parse(address, item))
                    .sorted(Comparator.comparing(ReceiptPointer::order).reversed())
                    .toList());
  }

  /** Points to the receipt in this item, if it is one that has no pointers yet. */
  CompletableFuture<?> index(Item item) {
    if (!item.key().partition().startsWith(Journal.RECEIPTS)
        || item.fields().containsKey(ReceiptPointer.INDEXED)) {
      return Futures.done();
    }
    Recorded receipt;
    try {
      receipt = Recorded.in(item).orElse(null);
    } catch (CorruptDataException | IncompatibleDataException reportedByCheck) {
      return Futures.done();
    }
    if (receipt == null) {
      return Futures.done();
    }
    List<ReceiptPointer> pointers =
        receipt.entry().members().stream()
            .flatMap(member -> Stream.ofNullable(member.address()))
            .filter(address -> !address.inbox())
            .map(address -> ReceiptPointer.to(address, receipt.entry().time(), receipt.link()))
            .toList();
    Item indexed = ReceiptPointer.markedIndexed(item);
    return Futures.forAll(
            pointers, it -> job.send(StorageCall.write(it.toItem(), Condition.ABSENT)))
        .thenCompose(
            stored -> job.send(StorageCall.write(indexed, Condition.exactly(item.version()))))
        .thenCompose(
            unchanged -> unchanged ? Futures.done() : Futures.forAll(pointers, this::dropIfErased));
  }

  /** Deletes a profile's pointers, which name its key. Its receipts must be redacted by now. */
  CompletableFuture<Void> forget(ProfileId id) {
    return list(Address.profile(id))
        .thenCompose(items -> job.each(items, item -> job.send(StorageCall.delete(item))));
  }

  /** An erasure may have redacted the receipt, and looked for pointers before this one came. */
  private CompletableFuture<?> dropIfErased(ReceiptPointer pointer) {
    return new Ledger(job)
        .read(pointer.link())
        .thenCompose(
            receipt ->
                receipt.flatMap(it -> it.entry().memberAt(pointer.address())).isPresent()
                    ? completedFuture(false)
                    : job.send(StorageCall.delete(pointer.toItem())));
  }

  private CompletableFuture<List<Item>> list(Address address) {
    return job.send(StorageCall.list(ReceiptPointer.partitionOf(address), ""));
  }
}
