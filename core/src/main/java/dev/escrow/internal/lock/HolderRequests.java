package dev.escrow.internal.lock;

import static java.util.Objects.requireNonNull;

import dev.escrow.Timings;
import dev.escrow.error.EscrowException;
import dev.escrow.internal.client.Priority;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Beat;
import dev.escrow.internal.format.HolderRequest;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends requests to other servers, and collects those sent to this one. They go in batches, because
 * they share a partition, and so its capacity, with their recipient's beat.
 */
final class HolderRequests {
  private static final Logger LOG = LoggerFactory.getLogger(HolderRequests.class);
  private static final Duration BETWEEN_BATCHES = Duration.ofMillis(100);

  /** Fits in an item even if every request has the longest address. */
  private static final int BATCH_SIZE = 200;

  /** A request on its way. */
  interface Sent {
    /** Completes when the request is stored, or could not be. */
    CompletableFuture<?> stored();

    /** Takes the request back, if its recipient has not read it. */
    void withdraw();
  }

  private final EventLoop loop;
  private final StorageClient client;
  private final RandomSource random;
  private final Timings timings;
  private final Supplier<String> server;
  private final Consumer<HolderRequest> handler;
  private final Map<String, Set<Outgoing>> unsent = new HashMap<>();
  private final Set<Key> deleting = new HashSet<>();
  private Runnable cancelPoll = () -> {};
  private boolean stopped = true;
  private long starts;

  /** The handler may see a request more than once. */
  HolderRequests(
      EventLoop loop,
      StorageClient client,
      RandomSource random,
      Timings timings,
      Supplier<String> server,
      Consumer<HolderRequest> handler) {
    this.loop = loop;
    this.client = client.at(Priority.PROGRESS);
    this.random = random;
    this.timings = timings;
    this.server = server;
    this.handler = handler;
  }

  /** Leaves a request for a server, in a record of its own if that server is of release 0.1.0. */
  Sent send(String recipient, HolderRequest request, boolean firstFormat) {
    Outgoing outgoing = new Outgoing(recipient, request);
    if (recipient.equals(server.get()) && !stopped) {
      handler.accept(request);
      outgoing.stored.complete(null);
    } else if (firstFormat) {
      write(request.toItem(recipient, random.epoch()), List.of(outgoing));
    } else {
      enqueue(outgoing);
    }
    return outgoing;
  }

  /** Starts looking for requests, twice a beat. */
  void start() {
    stopped = false;
    pollLater(++starts);
  }

  private void pollLater(long start) {
    if (!stopped && start == starts) {
      cancelPoll = loop.after(timings.beat().dividedBy(2), () -> poll(start));
    }
  }

  /** Stops looking. */
  void stop() {
    stopped = true;
    cancelPoll.run();
  }

  private void enqueue(Outgoing outgoing) {
    outgoing.record = null;
    loop.trackCleanup(outgoing.stored);
    boolean idle = !unsent.containsKey(outgoing.recipient);
    unsent.computeIfAbsent(outgoing.recipient, first -> new LinkedHashSet<>()).add(outgoing);
    if (idle) {
      loop.execute(() -> flush(outgoing.recipient));
    }
  }

  private void flush(String recipient) {
    List<Outgoing> all = List.copyOf(requireNonNull(unsent.put(recipient, new LinkedHashSet<>())));
    if (all.isEmpty()) {
      unsent.remove(recipient);
      return;
    }
    List<CompletableFuture<?>> writes = new ArrayList<>();
    for (int from = 0; from < all.size(); from += BATCH_SIZE) {
      List<Outgoing> batch = all.subList(from, Math.min(all.size(), from + BATCH_SIZE));
      writes.add(
          write(
              HolderRequest.batch(
                  recipient,
                  random.token(),
                  batch.stream().map(it -> it.request).distinct().toList()),
              batch));
    }
    Futures.ended(Futures.forAll(writes, write -> write))
        .thenCompose(written -> loop.sleep(BETWEEN_BATCHES))
        .thenRun(() -> flush(recipient));
  }

  /** A rejection means that the same record is already waiting. */
  private CompletableFuture<?> write(Item item, List<Outgoing> requests) {
    CompletableFuture<Boolean> written =
        client.sendInBackground(StorageCall.write(item, Condition.ABSENT));
    Written record = new Written(item, requests, written);
    for (Outgoing outgoing : requests) {
      outgoing.record = record;
      Futures.forward(written, outgoing.stored);
    }
    return written;
  }

  private void poll(long start) {
    client
        .at(Priority.PRESENCE)
        .send(StorageCall.list(Beat.partition(server.get()), HolderRequest.PREFIX))
        .thenAccept(items -> items.forEach(this::take))
        .whenComplete((taken, failure) -> pollLater(start));
  }

  private void take(Item item) {
    if (stopped || !deleting.add(item.key())) {
      return;
    }
    List<HolderRequest> requests;
    try {
      requests = HolderRequest.parse(item);
    } catch (EscrowException unreadable) {
      LOG.warn("Server {} ignores a request that it cannot read", server.get(), unreadable);
      return; // It stays in the set, so this is said once.
    }
    requests.stream().filter(it -> it.kind() != HolderRequest.Kind.MAIL).forEach(handler);
    client
        .send(StorageCall.delete(item))
        .whenComplete(
            (deleted, failure) -> {
              deleting.remove(item.key());
              // Only now, or a sender could find its record still there after the inbox was read.
              requests.stream().filter(it -> it.kind() == HolderRequest.Kind.MAIL).forEach(handler);
            });
  }

  private record Written(Item item, List<Outgoing> requests, CompletableFuture<Boolean> write) {}

  private final class Outgoing implements Sent {
    private final String recipient;
    private final HolderRequest request;
    private final CompletableFuture<Boolean> stored = new CompletableFuture<>();
    private @Nullable Written record;

    Outgoing(String recipient, HolderRequest request) {
      this.recipient = recipient;
      this.request = request;
    }

    @Override
    public CompletableFuture<?> stored() {
      return stored;
    }

    /** Deletes the record, and sends the others in it again. */
    @Override
    public void withdraw() {
      Written sent = record;
      if (sent != null) {
        record = null;
        loop.trackCleanup(
            Futures.ended(sent.write)
                .thenCompose(written -> client.send(StorageCall.delete(sent.item))));
        sent.requests.stream()
            .filter(
                other -> other.record != null && other.record.item.key().equals(sent.item.key()))
            .forEach(HolderRequests.this::enqueue);
      } else if (unsent.containsKey(recipient)) {
        unsent.get(recipient).remove(this);
        stored.complete(false);
      }
    }
  }
}
