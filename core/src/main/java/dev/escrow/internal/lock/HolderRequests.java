package dev.escrow.internal.lock;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.Timings;
import dev.escrow.error.EscrowException;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Beat;
import dev.escrow.internal.format.HolderRequest;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends requests to other servers, and collects those sent to this one. */
public final class HolderRequests {
  private static final Logger LOG = LoggerFactory.getLogger(HolderRequests.class);

  private final EventLoop loop;
  private final StorageClient client;
  private final Timings timings;
  private final String server;
  private final Consumer<HolderRequest> handler;
  private final Set<Key> deleting = new HashSet<>();
  private Runnable cancelPoll = () -> {};
  private boolean stopped;

  /** The handler may see a request more than once. */
  public HolderRequests(
      EventLoop loop,
      StorageClient client,
      Timings timings,
      String server,
      Consumer<HolderRequest> handler) {
    this.loop = loop;
    this.client = client;
    this.timings = timings;
    this.server = server;
    this.handler = handler;
  }

  /** Leaves a request for a server, and returns a way to withdraw it. */
  public CompletableFuture<Runnable> send(
      String recipient, HolderRequest request, long randomEpoch) {
    if (recipient.equals(server)) {
      handler.accept(request);
      return completedFuture(() -> {});
    }
    Item item = request.toItem(recipient, randomEpoch);
    StorageClient about = client.about(request.address().id());
    // A rejection means that the same request is already waiting.
    return about
        .sendInBackground(StorageCall.write(item, Condition.ABSENT))
        .thenApply(written -> () -> about.sendInBackground(StorageCall.delete(item)));
  }

  /** Starts looking for requests, twice a beat. */
  public void start() {
    if (!stopped) {
      cancelPoll = loop.after(timings.beat().dividedBy(2), this::poll);
    }
  }

  /** Stops looking. */
  public void stop() {
    stopped = true;
    cancelPoll.run();
  }

  private void poll() {
    StorageCall<List<Item>> list = StorageCall.list(Beat.partition(server), HolderRequest.PREFIX);
    client
        .send(list.at(StorageCall.Priority.DIRECT))
        .thenAccept(items -> items.forEach(this::take))
        .whenComplete((taken, failure) -> start());
  }

  private void take(Item item) {
    if (stopped || !deleting.add(item.key())) {
      return;
    }
    HolderRequest request;
    try {
      request = HolderRequest.parse(item);
    } catch (EscrowException unreadable) {
      LOG.warn("Server {} ignores a request that it cannot read", server, unreadable);
      return; // It stays in the set, so this is said once.
    }
    if (request.kind() == HolderRequest.Kind.RELEASE) {
      handler.accept(request);
    }
    client
        .about(request.address().id())
        .send(StorageCall.delete(item))
        .whenComplete(
            (deleted, failure) -> {
              deleting.remove(item.key());
              // Only now, or a sender could find this nudge still there after the inbox was read.
              if (request.kind() == HolderRequest.Kind.MAIL) {
                handler.accept(request);
              }
            });
  }
}
