package dev.escrow.internal.client;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.storage.Storage;
import dev.escrow.storage.StorageException;
import dev.escrow.storage.StorageException.Kind;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends single attempts, each with a timeout. It keeps fewer in flight than the client has
 * connections, so calls queue here, by priority. Waiting counts against a call only while storage
 * is silent.
 */
final class RequestLimiter {
  private static final int QUEUE_CAPACITY = 200_000;

  /**
   * One slot in this many goes to the lowest priority, so that loads slow down but never starve.
   */
  private static final int BACKGROUND_SHARE = 10;

  private final Storage storage;
  private final EventLoop loop;
  private final Monitor monitor;
  private final int slots;
  private final Map<Priority, Queue<Request<?>>> queues = new EnumMap<>(Priority.class);
  private int waiting;
  private long started;
  private final Set<Request<?>> inFlight = new LinkedHashSet<>();
  private volatile boolean stopped;
  private boolean closing;

  RequestLimiter(Storage storage, EventLoop loop, Monitor monitor, int slots) {
    this.storage = storage;
    this.loop = loop;
    this.monitor = monitor;
    this.slots = slots;
  }

  /** Sends a call once. Fails only with a {@link StorageException}. */
  <R> CompletableFuture<R> send(StorageCall<R> call, Priority priority, Duration timeout) {
    assert loop.isCurrent();
    if (stopped) {
      return failedFuture(closed(Kind.REFUSED));
    }
    // Saves and releases are bounded by the number of locks, and are never turned away.
    if (waiting >= QUEUE_CAPACITY && priority.compareTo(Priority.PROGRESS) > 0) {
      return failedFuture(new StorageException(Kind.RETRY, "too many calls are waiting", null));
    }
    Request<R> request = new Request<>(call, timeout);
    if (priority == Priority.PRESENCE) {
      loop.scheduler().execute(request::start);
    } else {
      queues.computeIfAbsent(priority, first -> new ArrayDeque<>()).add(request);
      waiting++;
      admit();
    }
    return request.result;
  }

  /** Sends a call once from this thread, past every queue. Any thread; answers on the loop. */
  <R> void sendNow(StorageCall<R> call, Duration timeout, BiConsumer<R, Throwable> onEnd) {
    Request<R> request = new Request<>(call, timeout);
    request.result.whenComplete(onEnd);
    request.start();
  }

  /** How long the oldest call of this priority has been waiting for a slot. */
  Duration longestWait(Priority priority) {
    Request<?> oldest = queues.containsKey(priority) ? queues.get(priority).peek() : null;
    return oldest == null ? Duration.ZERO : loop.since(oldest.madeAt);
  }

  int itemLimit() {
    return storage.itemLimit();
  }

  void beginClosing() {
    closing = true;
  }

  boolean isClosing() {
    return closing;
  }

  boolean isStopped() {
    return stopped;
  }

  /** Fails every call, now and from now on. */
  void stop() {
    stopped = true;
    List.copyOf(inFlight)
        .forEach(request -> request.reply.completeExceptionally(closed(Kind.FATAL)));
    for (Request<?> next; (next = nextWaiting()) != null; ) {
      next.result.completeExceptionally(closed(Kind.REFUSED));
    }
  }

  private void admit() {
    for (Request<?> next; inFlight.size() < slots && (next = nextWaiting()) != null; ) {
      inFlight.add(next);
      loop.senders().execute(next::start);
    }
  }

  /**
   * Each slot takes a whole timeout to learn that storage is silent, so a full server's callers
   * would otherwise wait many minutes to hear it.
   */
  private void failOverdue(Queue<Request<?>> queue) {
    while (!queue.isEmpty() && queue.peek().isOverdue()) {
      waiting--;
      queue
          .remove()
          .result
          .completeExceptionally(
              new StorageException(Kind.RETRY, "the calls before it are getting no answer", null));
    }
  }

  private @Nullable Request<?> nextWaiting() {
    if (waiting == 0) {
      return null;
    }
    waiting--;
    Queue<Request<?>> background = queues.get(Priority.BACKGROUND);
    if (++started % BACKGROUND_SHARE == 0
        && !closing
        && background != null
        && !background.isEmpty()) {
      return background.remove();
    }
    for (Queue<Request<?>> queue : queues.values()) {
      if (!queue.isEmpty()) {
        return queue.remove();
      }
    }
    throw new AssertionError("a waiting call is in no queue");
  }

  private static StorageException closed(Kind kind) {
    return new StorageException(kind, "the server has closed", null);
  }

  private final class Request<R> {
    private final StorageCall<R> call;
    private final Duration timeout;
    private final long madeAt = loop.now();

    /** The first of the answer, the timeout and the stop, on whichever thread brings it. */
    private final CompletableFuture<R> reply = new CompletableFuture<>();

    private final CompletableFuture<R> result = new CompletableFuture<>();
    private volatile long startedAt;
    private volatile Runnable cancelTimeout = () -> {};

    Request(StorageCall<R> call, Duration timeout) {
      this.call = call;
      this.timeout = timeout;
    }

    boolean isOverdue() {
      return loop.since(madeAt).compareTo(timeout) >= 0;
    }

    void start() {
      startedAt = loop.now();
      cancelTimeout = loop.scheduler().schedule(timeout, this::timeOut);
      CompletableFuture<R> sent = invoke();
      sent.whenComplete((value, failure) -> Futures.complete(reply, value, failure));
      reply.whenComplete(
          (value, failure) -> {
            if (!sent.isDone()) {
              sent.cancel(true);
            }
            finishOnLoop();
          });
    }

    private CompletableFuture<R> invoke() {
      try {
        return stopped ? failedFuture(closed(Kind.REFUSED)) : call.start().apply(storage);
      } catch (Throwable failure) {
        return failedFuture(failure);
      }
    }

    /**
     * A future swallows what its stage throws, so a reply that meets a full heap may never reach
     * the loop. The timer therefore runs until it has, and brings it if need be.
     */
    private void timeOut() {
      String problem = "no answer in " + timeout.toMillis() + " ms";
      if (!reply.completeExceptionally(new StorageException(Kind.RETRY, problem, null))) {
        finishOnLoop();
      }
    }

    private void finishOnLoop() {
      Duration latency = loop.since(startedAt);
      loop.execute(() -> finish(latency));
    }

    private void finish(Duration latency) {
      if (result.isDone()) {
        return;
      }
      cancelTimeout.run();
      StorageException failure =
          reply
              .handle((value, thrown) -> thrown == null ? null : sort(Futures.cause(thrown)))
              .join();
      monitor.storageCalled(call, latency, failure);
      if (failure != null
          && latency.compareTo(timeout) >= 0
          && monitor.storageProblem().isPresent()) {
        List.copyOf(queues.values()).forEach(RequestLimiter.this::failOverdue);
      }
      inFlight.remove(this);
      admit();
      Futures.complete(result, failure == null ? reply.join() : null, failure);
    }

    private static StorageException sort(Throwable failure) {
      return failure instanceof StorageException sorted
          ? sorted
          : new StorageException(Kind.FATAL, failure.toString(), failure);
    }
  }
}
