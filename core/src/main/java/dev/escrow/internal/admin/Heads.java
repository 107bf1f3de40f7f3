package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.error.BusyException;
import dev.escrow.error.CorruptDataException;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Chunk;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.StorageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Every way in which an operator reads or changes a head, or deletes its chunks. */
record Heads(Job job) {
  private static final int MOST_TRIES = 50;

  CompletableFuture<Optional<Head>> read(Address address) {
    return job.client(address.id()).readHead(address);
  }

  /** As {@link #read}, but a damaged head comes as its {@link Salvage}. */
  CompletableFuture<Optional<Head>> readOrSalvage(Address address) {
    return job.client(address.id())
        .send(StorageCall.read(address.headKey()))
        .exceptionallyCompose(failure -> scanForUnreadable(address, failure))
        .thenApply(item -> item.map(it -> Salvage.parse(address, it)));
  }

  /** As {@link #readOrSalvage}, with the pending resolved as its record shows. Writes nothing. */
  CompletableFuture<Optional<Head>> readResolved(Address address) {
    return readOrSalvage(address)
        .thenCompose(
            head ->
                head.isEmpty()
                    ? completedFuture(head)
                    : orSalvage(head.get(), job.reader(address).resolve(head.get()))
                        .thenApply(Optional::of));
  }

  /**
   * Recovers as a load does, and returns the next epoch's head, which is free and has no pending.
   * Only {@link #replace} stores it.
   */
  CompletableFuture<Head> successorOf(Head head) {
    return job.recover(head).thenApply(head.takenBy(null)::with);
  }

  /** A head whose pending has a damaged journal record is as good as damaged itself. */
  static CompletableFuture<Head> orSalvage(Head head, CompletableFuture<Head> resolved) {
    return resolved.exceptionallyCompose(
        failure ->
            Futures.cause(failure) instanceof CorruptDataException
                ? completedFuture(Salvage.of(head.address(), head.toItem()))
                : failedFuture(failure));
  }

  /** Writes over exactly the head that was read. False does not prove that it never applied. */
  CompletableFuture<Boolean> replace(@Nullable Head read, Head next) {
    Condition unchanged = read == null ? Condition.ABSENT : Condition.exactly(read.version());
    return job.client(next.address().id()).send(StorageCall.write(next.toItem(), unchanged));
  }

  /** Frees and settles a head, as {@link #replace}. */
  CompletableFuture<Boolean> free(Head head) {
    return successorOf(head).thenCompose(next -> replace(head, next));
  }

  /** Repeats a read, a plan and a write until one has a result, which a rejected write has not. */
  <R> CompletableFuture<R> retry(Address address, Supplier<CompletableFuture<Optional<R>>> once) {
    return retry(address, once, MOST_TRIES);
  }

  /** Deletes a partition's orphaned chunks. */
  CompletableFuture<Void> sweep(Address address) {
    return job.send(StorageCall.list(address.partition(), Chunk.PREFIX))
        .thenCompose(chunks -> orphansAmong(address, chunks))
        .thenCompose(orphans -> job.each(orphans, chunk -> job.send(StorageCall.delete(chunk))));
  }

  /**
   * Reads the head, which must come after the listing. A chunk's writer had its epoch by then; if
   * that epoch is over and the head does not name the chunk, no later head can.
   */
  CompletableFuture<List<Item>> orphansAmong(Address address, List<Item> chunks) {
    if (chunks.isEmpty()) {
      return completedFuture(chunks);
    }
    return readOrSalvage(address)
        .thenApply(
            head ->
                chunks.stream()
                    .filter(chunk -> head.isEmpty() || !mayNeed(head.get(), chunk))
                    .toList());
  }

  static boolean mayNeed(Head head, Item chunk) {
    return Salvage.isSalvaged(head)
        || head.version().epoch() == chunk.version().epoch()
        // An optimistic writer stamps its chunks with the epoch that it is about to start.
        || head.version().epoch() + 1 == chunk.version().epoch()
        || Chunk.snapshotOf(chunk.key()).isEmpty()
        || head.content().names(chunk.key());
  }

  /** Whose a head is. One that is being erased has no data, but keeps its owners to be found by. */
  static List<String> ownersOf(Head head) {
    Content content = head.content();
    return head.erasing() || isDeleted(head)
        ? content.owners()
        : content.ownersOrDefault(head.address());
  }

  /** A deleted profile keeps its owners and its history, so an erasure must still find it. */
  static boolean isDeleted(Head head) {
    return head.content().tombstone() != null && !head.content().tombstone().isErasure();
  }

  /** Whether a head is all that an erasure left, and nobody is using the key again. */
  static boolean isBareTombstone(Head head) {
    Content content = head.content();
    return content.tombstone() != null
        && content.tombstone().isErasure()
        && content.pending() == null
        && head.lock() == null
        && !head.erasing();
  }

  /** A scan shows an item that is damaged, or another program's, without a format. */
  static boolean isForeign(Item scanned) {
    return !scanned.fields().containsKey(Proposal.FORMAT);
  }

  /** The address of an item that is a head. */
  static Optional<Address> addressOfHead(Item item) {
    return Address.parse(item.key().partition()).filter(it -> it.headKey().equals(item.key()));
  }

  /** An adapter refuses to read an item that it could not have written, but a scan shows it. */
  private CompletableFuture<Optional<Item>> scanForUnreadable(Address address, Throwable failure) {
    if (!(Futures.cause(failure).getCause() instanceof StorageException refusal)
        || refusal.kind() != StorageException.Kind.FATAL) {
      return failedFuture(failure);
    }
    List<Item> found = new ArrayList<>();
    Predicate<Item> isIt = it -> it.key().equals(address.headKey()) && isForeign(it);
    return job.scan(
            address.partition(),
            Address.HEAD,
            page -> completedFuture(found.addAll(page.stream().filter(isIt).toList())))
        .thenCompose(
            scanned ->
                found.isEmpty()
                    ? failedFuture(failure)
                    : completedFuture(found.stream().findAny()));
  }

  private <R> CompletableFuture<R> retry(
      Address address, Supplier<CompletableFuture<Optional<R>>> once, int triesLeft) {
    if (triesLeft == 0) {
      return failedFuture(
          new BusyException(address.id(), "it changed during each of " + MOST_TRIES + " tries"));
    }
    return once.get()
        .thenCompose(
            result ->
                result.isPresent()
                    ? completedFuture(result.get())
                    : retry(address, once, triesLeft - 1));
  }
}
