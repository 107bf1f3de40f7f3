package dev.escrow.testing.contract;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Storage;
import dev.escrow.storage.StorageException;
import dev.escrow.storage.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** The storage under test, with calls that wait for their answer. */
record Probe(Storage async) {
  static final int THREADS = 8;

  Optional<Item> read(Key key) {
    return send(() -> async.read(key));
  }

  Item existing(Key key) {
    return read(key).orElseThrow(() -> new AssertionError("no item is stored at " + key));
  }

  List<Item> list(String partition, String sortPrefix) {
    return send(() -> async.list(partition, sortPrefix));
  }

  boolean write(Item item, Condition condition) {
    return send(() -> async.write(item, condition));
  }

  boolean delete(Key key, Version version) {
    return send(() -> async.delete(key, version));
  }

  Item decide(Proposal proposal) {
    return send(() -> async.decide(proposal));
  }

  Item create(Item item) {
    assertTrue(write(item, Condition.ABSENT), () -> "nothing was stored at " + item.key());
    return item;
  }

  List<Item> createAll(int count, IntFunction<Item> numbered) {
    List<List<Item>> shares =
        race(
            thread -> {
              List<Item> share = new ArrayList<>();
              for (int i = thread; i < count; i += THREADS) {
                share.add(create(numbered.apply(i)));
              }
              return share;
            });
    return shares.stream().flatMap(List::stream).toList();
  }

  List<Item> scan(String partitionPrefix, String sortPrefix) {
    return scan(partitionPrefix, sortPrefix, page -> {});
  }

  List<Item> scan(String partitionPrefix, String sortPrefix, Consumer<List<Item>> eachPage) {
    List<Item> found = new ArrayList<>();
    String cursor = null;
    int pages = 0;
    do {
      assertTrue(++pages < 5000, "the scan does not end");
      String from = cursor;
      Storage.Page page = send(() -> async.scan(partitionPrefix, sortPrefix, from));
      found.addAll(page.items());
      eachPage.accept(page.items());
      cursor = page.next();
    } while (cursor != null);
    return found;
  }

  /** Starts the work on every thread at the same moment, and returns each thread's result. */
  static <T> List<T> race(IntFunction<T> work) {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      CyclicBarrier start = new CyclicBarrier(THREADS);
      List<Future<T>> results = new ArrayList<>();
      for (int i = 0; i < THREADS; i++) {
        int thread = i;
        results.add(
            threads.submit(
                () -> {
                  start.await();
                  return work.apply(thread);
                }));
      }
      return results.stream().map(Probe::await).toList();
    } finally {
      threads.shutdownNow();
    }
  }

  /**
   * Sends a call once more if it fails in a way that Escrow would retry, as on any real network.
   */
  private static <T> T send(Supplier<CompletableFuture<T>> call) {
    try {
      return await(call.get());
    } catch (AssertionError failed) {
      if (failed.getCause() instanceof StorageException cause
          && cause.kind() == StorageException.Kind.RETRY) {
        return await(call.get());
      }
      throw failed;
    }
  }

  static <T> T await(Future<T> call) {
    try {
      return call.get(1, MINUTES);
    } catch (ExecutionException e) {
      throw new AssertionError("failed: " + e.getCause(), e.getCause());
    } catch (TimeoutException e) {
      throw new AssertionError("no answer within a minute", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("interrupted", e);
    }
  }

  static Throwable failureOf(CompletableFuture<?> call) {
    Throwable cause = assertThrows(ExecutionException.class, () -> call.get(1, MINUTES)).getCause();
    return requireNonNull(cause);
  }
}
