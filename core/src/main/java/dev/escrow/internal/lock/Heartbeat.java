package dev.escrow.internal.lock;

import static java.util.Objects.requireNonNull;

import dev.escrow.Timings;
import dev.escrow.internal.client.Priority;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Beat;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Version;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This server's presence record. */
public final class Heartbeat {
  private static final Logger LOG = LoggerFactory.getLogger(Heartbeat.class);
  private static final int BEATS_MISSED_WHEN_UNHEALTHY = 3;
  private static final int RESENDS_PER_BEAT = 5;

  private final EventLoop loop;
  private final StorageClient client;
  private final RandomSource random;
  private final Timings timings;
  private final Supplier<String> server;
  private final Runnable onStarted;
  private final Runnable onRevived;

  /** The last version sent. Beats read it off the loop. */
  private final AtomicReference<Version> sent;

  private volatile boolean beating;
  private volatile boolean withheld;
  private volatile long lastAnswered;
  private volatile Runnable cancelNext = () -> {};
  private @Nullable CompletableFuture<Void> started;
  private CompletableFuture<Void> revival = Futures.done();
  private CompletableFuture<Void> resting = Futures.done();
  private boolean left;

  /**
   * Sends nothing yet.
   *
   * @param onRevived runs after others took this server for dead, so its locks may be gone
   */
  public Heartbeat(
      EventLoop loop,
      StorageClient client,
      RandomSource random,
      Timings timings,
      Supplier<String> server,
      Runnable onStarted,
      Runnable onRevived) {
    this.loop = loop;
    this.client = client;
    this.random = random;
    this.timings = timings;
    this.server = server;
    this.onStarted = onStarted;
    this.onRevived = onRevived;
    this.sent = new AtomicReference<>(new Version(0, 0));
  }

  /** Completes once the record is stored. Until then, others would take this server's locks. */
  public CompletableFuture<Void> ensureStarted(CompletableFuture<Void> verified) {
    if (started == null || started.isCompletedExceptionally()) {
      started =
          loop.track(
              verified
                  .thenCompose(fit -> resting)
                  .thenCompose(gone -> createAnew())
                  .thenRun(this::begin));
    }
    return started;
  }

  /** Why other servers may soon take this one for dead, if they may. Any thread. */
  public Optional<String> problem() {
    Duration silence = loop.since(lastAnswered);
    Duration limit = timings.beat().multipliedBy(BEATS_MISSED_WHEN_UNHEALTHY);
    return beating && silence.compareTo(limit) > 0
        ? Optional.of("no beat has been answered for " + silence.toMillis() + " ms")
        : Optional.empty();
  }

  /** Stops beating and deletes the record, which frees at once any lock that is left. */
  public CompletableFuture<Void> leave() {
    left = true;
    return rest();
  }

  /** Stops beating and deletes the record, until {@link #ensureStarted} is called again. */
  public CompletableFuture<Void> rest() {
    beating = false;
    cancelNext.run();
    if (started != null) {
      started = null;
      resting = loop.track(Futures.ended(Futures.ended(revival).thenCompose(idle -> erase())));
    }
    return resting;
  }

  private CompletableFuture<Boolean> createAnew() {
    sent.set(new Version(random.epoch(), 0));
    return create();
  }

  private CompletableFuture<Void> erase() {
    return direct(StorageCall.list(Beat.partition(server.get()), ""))
        .thenCompose(
            items ->
                items.isEmpty()
                    ? Futures.done()
                    // A beat in flight may move the version, so look again afterwards.
                    : Futures.forAll(items, this::delete).thenCompose(deleted -> erase()));
  }

  private CompletableFuture<Boolean> delete(Item item) {
    return item.key().sort().equals(Beat.SORT)
        ? direct(StorageCall.delete(item))
        : client.send(StorageCall.delete(item));
  }

  /** A rejection means that an earlier try landed. */
  private CompletableFuture<Boolean> create() {
    return direct(StorageCall.write(item(requireNonNull(sent.get())), Condition.ABSENT));
  }

  private Item item(Version version) {
    return Beat.item(server.get(), version, timings.deadAfter());
  }

  private void begin() {
    if (!left) {
      lastAnswered = loop.now();
      beating = true;
      scheduleNext();
      onStarted.run();
    }
  }

  private void scheduleNext() {
    cancelNext = loop.scheduler().schedule(timings.beat(), this::beat);
  }

  /** Runs off the loop, and never waits for the beat before it. */
  private void beat() {
    if (!beating) {
      return;
    }
    scheduleNext();
    // A server that cannot work must not keep its players from the others.
    Optional<String> unfit = loop.problem();
    if (unfit.isEmpty()) {
      send();
    } else if (!withheld) {
      LOG.error("Server {} stops beating: {}", server.get(), unfit.get());
    }
    withheld = unfit.isPresent();
  }

  private void send() {
    Version next = sent.updateAndGet(last -> new Version(last.epoch(), last.sequence() + 1));
    Condition earlier = new Condition.Between(next.epoch(), 0, next.sequence());
    client.sendNow(
        StorageCall.write(item(next), earlier),
        (written, failure) -> {
          if (failure == null) {
            answered(written);
          } else {
            resendSoon(next);
          }
        });
  }

  /** Only the latest beat is sent again, so failures do not multiply. */
  private void resendSoon(Version failed) {
    loop.scheduler()
        .schedule(
            timings.beat().dividedBy(RESENDS_PER_BEAT),
            () -> {
              if (beating && !withheld && failed.equals(sent.get())) {
                send();
              }
            });
  }

  private void answered(boolean written) {
    if (written) {
      lastAnswered = loop.now();
    } else if (beating && revival.isDone()) {
      revival = direct(StorageCall.read(Beat.key(server.get()))).thenCompose(this::reviveIfGone);
    }
  }

  /** A beat is also rejected when a later one overtook it, so only a read tells. */
  private CompletableFuture<Void> reviveIfGone(Optional<Item> stored) {
    long epoch = requireNonNull(sent.get()).epoch();
    if (!beating || (stored.isPresent() && stored.get().version().epoch() == epoch)) {
      return Futures.done();
    }
    LOG.warn("Server {} was taken for dead; checking which locks it still has", server.get());
    if (stored.isPresent()) {
      sent.set(stored.get().version()); // A late copy of an earlier creation. It serves as well.
      onRevived.run();
      return Futures.done();
    }
    return createAnew().handle((created, failure) -> null).thenRun(onRevived);
  }

  private <R> CompletableFuture<R> direct(StorageCall<R> call) {
    return client.at(Priority.PRESENCE).send(call);
  }
}
