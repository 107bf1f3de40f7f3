package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.error.BusyException;
import dev.escrow.internal.holding.Recovery;
import dev.escrow.internal.io.Call;
import dev.escrow.internal.io.Host;
import dev.escrow.internal.record.Address;
import dev.escrow.internal.record.Chunk;
import dev.escrow.internal.record.Content;
import dev.escrow.internal.record.Head;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Every way in which an operator reads or changes a head, or deletes its chunks. */
final class Heads {
  private static final int MOST_TRIES = 50;

  private final Job job;
  private final Host host;

  Heads(Job job) {
    this.job = job;
    this.host = job.host();
  }

  CompletableFuture<Optional<Head>> read(Address address) {
    return host.sender(address.id()).readHead(address);
  }

  /**
   * Recovers as a load does, and returns the next epoch's head, which is free and has no pending.
   * Only {@link #replace} stores it.
   */
  CompletableFuture<Head> successorOf(Head head) {
    Head next = head.takenBy(null);
    return Recovery.settle(host, host.sender(head.address().id()), head).thenApply(next::with);
  }

  /** Writes over exactly the head that was read. False does not prove that it never applied. */
  CompletableFuture<Boolean> replace(@Nullable Head read, Head next) {
    Condition unchanged = read == null ? Condition.ABSENT : Condition.exactly(read.version());
    return host.sender(next.address().id()).send(Call.write(next.toItem(), unchanged));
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
    return job.send(Call.list(address.partition(), Chunk.PREFIX))
        .thenCompose(chunks -> orphansAmong(address, chunks))
        .thenCompose(orphans -> job.each(orphans, chunk -> job.send(Call.delete(chunk))));
  }

  /**
   * Reads the head, which must come after the listing. A chunk's writer had its epoch by then; if
   * that epoch is over and the head does not name the chunk, no later head can.
   */
  CompletableFuture<List<Item>> orphansAmong(Address address, List<Item> chunks) {
    if (chunks.isEmpty()) {
      return completedFuture(chunks);
    }
    return read(address)
        .thenApply(
            head ->
                chunks.stream()
                    .filter(chunk -> head.isEmpty() || !mayNeed(head.get(), chunk))
                    .toList());
  }

  static boolean mayNeed(Head head, Item chunk) {
    return head.version().epoch() == chunk.version().epoch()
        || Chunk.snapshotOf(chunk.key()).map(head.content()::names).orElse(true);
  }

  /** Whose a head is. One that is being erased has no data, but keeps its owners to be found by. */
  static List<String> ownersOf(Head head) {
    Content content = head.content();
    return head.erasing() ? content.owners() : content.ownersOrDefault(head.address());
  }

  /** The address of an item that is a head. */
  static Optional<Address> addressOfHead(Item item) {
    return Address.parse(item.key().partition()).filter(it -> it.headKey().equals(item.key()));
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
