package dev.escrow.examples.tablecheck;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.escrow.storage.Item;
import dev.escrow.storage.Storage;
import dev.escrow.storage.StorageException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import software.amazon.awssdk.core.exception.SdkServiceException;

/**
 * The part of a table that one run may use: the partitions under a prefix that holds the run's
 * random id. It remembers each of them before it is written, so cleaning up needs no scan.
 * Thread-safe.
 */
final class Scratch {
  private static final int TRIES = 8;
  private static final int CALLS_AT_ONCE = 16;
  private static final long TIMEOUT_SECONDS = 30;

  private final Storage table;
  private final String prefix;
  private final List<Namespace> namespaces = new ArrayList<>();
  private int inFlight;
  private boolean stopped;

  Scratch(Storage table, UUID run) {
    this.table = table;
    this.prefix = "escrow-check#" + run + "#";
  }

  String prefix() {
    return prefix;
  }

  /** Looks at one item at most. The prefix filters it out, so none of its data comes back. */
  boolean tableIsEmpty() {
    return patiently(() -> table.scan(prefix, "", null, 1)).join().next() == null;
  }

  /** A storage that starts empty, and can reach nothing else in the table. */
  synchronized Namespace newNamespace(boolean mayScan) {
    Namespace namespace = new Namespace(this, table, prefix + namespaces.size() + "#", mayScan);
    namespaces.add(namespace);
    return namespace;
  }

  /**
   * Sends a check's call. Only a throttle is retried, since it is known to have had no effect.
   * After {@link #cleanUp} has begun, nothing is sent and the future never completes.
   */
  <T> CompletableFuture<T> send(Supplier<CompletableFuture<T>> call) {
    return retrying(
        () -> unlessStopped(call),
        failure ->
            failure.getCause() instanceof SdkServiceException answer
                && answer.isThrottlingException());
  }

  private synchronized <T> CompletableFuture<T> unlessStopped(Supplier<CompletableFuture<T>> call) {
    if (stopped) {
      return new CompletableFuture<>();
    }
    CompletableFuture<T> sent = call.get().orTimeout(TIMEOUT_SECONDS, SECONDS);
    inFlight++;
    sent.whenComplete((answer, failure) -> answered());
    return sent;
  }

  private synchronized void answered() {
    inFlight--;
    notifyAll();
  }

  /**
   * Stops the checks, and deletes all that they wrote. It blocks.
   *
   * @param settle how long to allow for a request that was aborted, but may still arrive
   */
  void cleanUp(Duration settle) throws InterruptedException {
    List<Namespace> all;
    synchronized (this) {
      stopped = true;
      all = List.copyOf(namespaces);
      while (inFlight > 0) {
        wait();
      }
    }
    Thread.sleep(settle.toMillis());
    empty(all.stream().flatMap(namespace -> namespace.written().stream()).toList());
  }

  /** Deletes what a run left that could not clean up. This scans the whole table. */
  int cleanUpByScanning() {
    int deleted = 0;
    String cursor = null;
    do {
      String from = cursor;
      Storage.Page page = patiently(() -> table.scan(prefix, "", from)).join();
      delete(page.items());
      deleted += page.items().size();
      cursor = page.next();
    } while (cursor != null);
    return deleted;
  }

  /** Deletes from these partitions until a consistent read finds nothing in them. */
  void empty(Collection<String> partitions) {
    List<String> left = List.copyOf(partitions);
    while (!left.isEmpty()) {
      List<Item> found =
          inBatches(left, partition -> table.list(partition, "")).stream()
              .flatMap(List::stream)
              .toList();
      delete(found);
      left = found.stream().map(item -> item.key().partition()).distinct().toList();
    }
  }

  private void delete(List<Item> items) {
    inBatches(items, item -> table.delete(item.key(), item.version()));
  }

  private static <A, R> List<R> inBatches(List<A> all, Function<A, CompletableFuture<R>> call) {
    List<R> answers = new ArrayList<>();
    for (int from = 0; from < all.size(); from += CALLS_AT_ONCE) {
      all.subList(from, Math.min(all.size(), from + CALLS_AT_ONCE)).stream()
          .map(each -> patiently(() -> call.apply(each)))
          .toList()
          .forEach(answer -> answers.add(answer.join()));
    }
    return answers;
  }

  private static <T> CompletableFuture<T> patiently(Supplier<CompletableFuture<T>> call) {
    return retrying(
        () -> call.get().orTimeout(TIMEOUT_SECONDS, SECONDS),
        failure -> failure.kind() == StorageException.Kind.RETRY);
  }

  private static <T> CompletableFuture<T> retrying(
      Supplier<CompletableFuture<T>> call, Predicate<StorageException> worthIt) {
    CompletableFuture<T> result = new CompletableFuture<>();
    attempt(call, worthIt, 1, result);
    return result;
  }

  private static <T> void attempt(
      Supplier<CompletableFuture<T>> call,
      Predicate<StorageException> worthIt,
      int number,
      CompletableFuture<T> result) {
    if (result.isCancelled()) {
      return;
    }
    CompletableFuture<T> sent = call.get();
    // The contract cancels calls, and that must reach the adapter.
    result.whenComplete((answer, failure) -> sent.cancel(true));
    sent.whenComplete(
        (answer, wrapped) -> {
          Throwable failure = wrapped instanceof CompletionException ? wrapped.getCause() : wrapped;
          if (failure == null) {
            result.complete(answer);
          } else if (number < TRIES && failure instanceof StorageException e && worthIt.test(e)) {
            CompletableFuture.delayedExecutor(50L << number, MILLISECONDS)
                .execute(() -> attempt(call, worthIt, number + 1, result));
          } else {
            result.completeExceptionally(failure);
          }
        });
  }
}
