package dev.escrow.internal.client;

import static java.util.Objects.requireNonNull;

import dev.escrow.ProfileId;
import dev.escrow.Timings;
import dev.escrow.error.BusyException;
import dev.escrow.error.OutcomeUnknownException;
import dev.escrow.error.StorageFailedException;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.storage.Storage;
import dev.escrow.storage.StorageException;
import dev.escrow.storage.StorageException.Kind;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends storage calls, with the one retry loop. A client gives up when its budget is spent, unless
 * it is {@link #retryingForever}. It is immutable, and the copies that it makes share its request
 * limit.
 */
public final class StorageClient {

  private final EventLoop loop;
  private final RequestLimiter limiter;
  private final Backoff backoff;
  private final Monitor monitor;
  private final @Nullable ProfileId subject;
  private final Timings budget;
  private final Priority priority;
  private final @Nullable Consumer<StorageFailedException> overdue;

  /** A server's client, which has that server's retry budget and the lowest priority. */
  public StorageClient(
      Storage storage,
      EventLoop loop,
      RandomSource random,
      Monitor monitor,
      Timings budget,
      int maxConcurrentRequests) {
    this.loop = loop;
    this.limiter = new RequestLimiter(storage, loop, monitor, maxConcurrentRequests);
    this.backoff = new Backoff(loop, random);
    this.priority = Priority.BACKGROUND;
    this.monitor = monitor;
    this.subject = null;
    this.budget = budget;
    this.overdue = null;
  }

  private StorageClient(
      StorageClient base,
      @Nullable ProfileId subject,
      Timings budget,
      Priority priority,
      @Nullable Consumer<StorageFailedException> overdue) {
    this.loop = base.loop;
    this.limiter = base.limiter;
    this.backoff = base.backoff;
    this.priority = priority;
    this.monitor = base.monitor;
    this.subject = subject;
    this.budget = budget;
    this.overdue = overdue;
  }

  /** A copy whose failures name this profile. */
  public StorageClient about(ProfileId profile) {
    return new StorageClient(this, profile, budget, priority, overdue);
  }

  /** A copy with one call's retry budget. */
  public StorageClient withBudget(Timings timings) {
    return new StorageClient(this, subject, timings, priority, overdue);
  }

  /** A copy whose calls wait at another priority. */
  public StorageClient at(Priority other) {
    return new StorageClient(this, subject, budget, other, overdue);
  }

  /** Throws if new work at this priority would first have to wait longer than the limit. */
  public void requireRoom(Duration limit) {
    if (limiter.longestWait(priority).compareTo(limit) > 0) {
      throw new BusyException(
          subject,
          "the server is overloaded: storage calls have been waiting for over "
              + limit.toMillis()
              + " ms");
    }
  }

  /**
   * A copy that resends each call until it is answered or the server closes. Where this client
   * would give up, the copy tells {@code overdue}, once for each call.
   */
  public StorageClient retryingForever(Consumer<StorageFailedException> overdue) {
    return new StorageClient(this, subject, budget, priority, overdue);
  }

  /** The size of the largest item that storage takes. */
  public int itemLimit() {
    return limiter.itemLimit();
  }

  /**
   * From now on no copy resends a call that fails for good, so that closing does not wait for it.
   */
  public void beginClosing() {
    limiter.beginClosing();
  }

  /** Fails every call of every copy, now and from now on. */
  public void stop() {
    limiter.stop();
    loop.stop();
  }

  /** Sends a call once from this thread, past every queue. Any thread; answers on the loop. */
  public <R> void sendNow(StorageCall<R> call, BiConsumer<R, Throwable> onEnd) {
    limiter.sendNow(call, budget.requestTimeout(), onEnd);
  }

  /** As {@link #send}, for a call that no caller waits for. Closing the server does. */
  public <R> CompletableFuture<R> sendInBackground(StorageCall<R> call) {
    return loop.trackCleanup(send(call));
  }

  /** Sends a call. Fails only with a {@link StorageFailedException}, which proves nothing. */
  public <R> CompletableFuture<R> send(StorageCall<R> call) {
    return new Delivery<>(call, false).start();
  }

  /**
   * Sends a call whose effect the caller must know. A {@link StorageFailedException} proves that it
   * never applies; any other way of giving up is an {@link OutcomeUnknownException}.
   */
  public <R> CompletableFuture<R> sendDecisive(StorageCall<R> call) {
    return new Delivery<>(call, true).start();
  }

  /** Reads a head, as {@link #send}. It also fails if the record is damaged or too new. */
  public CompletableFuture<Optional<Head>> readHead(Address address) {
    return send(StorageCall.read(address.headKey()))
        .thenApply(item -> item.map(stored -> Head.parse(address, stored)));
  }

  /** Reads a journal record, as {@link #readHead}. No winner means only "none so far". */
  public CompletableFuture<Optional<Journal>> readJournal(String partition) {
    return send(StorageCall.read(Journal.key(partition)))
        .thenApply(item -> item.map(stored -> Journal.parse(stored, subject)));
  }

  private final class Delivery<R> {
    private final StorageCall<R> call;
    private final boolean decisive;
    private final CompletableFuture<R> answer = new CompletableFuture<>();
    private final long startedAt = loop.now();
    private long attempts;
    private boolean reported;

    Delivery(StorageCall<R> call, boolean decisive) {
      this.call = call;
      this.decisive = decisive;
    }

    /** New work waits for a partition that is backing off. Progress always gets its try. */
    CompletableFuture<R> start() {
      Duration pause =
          priority.compareTo(Priority.PROGRESS) <= 0 ? Duration.ZERO : backoff.remaining(call);
      if (pause.isZero()) {
        attempt();
      } else {
        loop.sleep(pause).thenRun(this::attempt);
      }
      return answer;
    }

    private void attempt() {
      attempts++;
      limiter
          .send(call, priority, budget.requestTimeout())
          .whenComplete(
              (value, failure) -> {
                if (failure == null) {
                  backoff.succeeded(call);
                  answer.complete(value);
                } else {
                  failed((StorageException) Futures.cause(failure));
                }
              });
    }

    private void failed(StorageException failure) {
      // An error on a resend is no answer: the first attempt may have applied, or still may.
      if (decisive && attempts == 1 && failure.kind() == Kind.REFUSED) {
        answer.completeExceptionally(described(failure));
        return;
      }
      boolean fatal = failure.kind() != Kind.RETRY;
      boolean spent =
          fatal
              || attempts >= budget.retryAttempts()
              || loop.since(startedAt).compareTo(budget.retryLimit()) >= 0;
      boolean retriesForever = overdue != null && !(fatal && limiter.isClosing());
      if (limiter.isStopped() || (spent && !retriesForever)) {
        answer.completeExceptionally(decisive ? unknown(failure) : described(failure));
        return;
      }
      if (spent && !reported) {
        reported = true;
        requireNonNull(overdue).accept(described(failure));
      }
      monitor.report(metrics -> metrics.storageRetried(call.action()));
      loop.sleep(backoff.failed(call, fatal ? Long.MAX_VALUE : attempts, budget.retryBase()))
          .thenRun(this::attempt);
    }

    private StorageFailedException described(StorageException failure) {
      return new StorageFailedException(subject, problem(failure), failure);
    }

    private OutcomeUnknownException unknown(StorageException failure) {
      return new OutcomeUnknownException(
          subject, "it may have applied: " + problem(failure), failure);
    }

    private String problem(StorageException failure) {
      String tries = attempts == 1 ? "" : " after " + attempts + " attempts";
      return "a storage " + call.action() + " failed" + tries + ": " + failure.getMessage();
    }
  }
}
