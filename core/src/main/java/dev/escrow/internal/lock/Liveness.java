package dev.escrow.internal.lock;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.Timings;
import dev.escrow.internal.client.Priority;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Beat;
import dev.escrow.internal.format.HolderRequest;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.text.Texts;
import dev.escrow.storage.Item;
import dev.escrow.storage.Version;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Judges other servers by their beats. However many loads wait for one, they share its reads. */
public final class Liveness {
  private static final Logger LOG = LoggerFactory.getLogger(Liveness.class);
  private static final int READS_PER_BEAT = 5;
  private static final int CAPACITY = 10_000;

  /** What is known of a server. */
  public enum Verdict {
    /** Its beat has just been seen to move. */
    ALIVE,
    /** It has a beat, which has not moved lately. */
    UNSURE,
    /** It had no beat at some moment after the question was asked. Its locks are free. */
    DEAD
  }

  private final EventLoop loop;
  private final StorageClient client;
  private final Timings timings;
  private final Consumer<String> onReaped;
  private final Map<String, Watch> watches = new LinkedHashMap<>(4, 0.75f, true);

  /** Tells {@code onReaped} of each server whose beat it deletes. */
  public Liveness(
      EventLoop loop, StorageClient client, Timings timings, Consumer<String> onReaped) {
    this.loop = loop;
    this.client = client.at(Priority.PROGRESS);
    this.timings = timings;
    this.onReaped = onReaped;
  }

  /** Judges a server, deleting its beat if that has stood still for too long. */
  public CompletableFuture<Verdict> of(String server) {
    Watch watch = watches.computeIfAbsent(server, Watch::new);
    if (watches.size() > CAPACITY) {
      watches.remove(watches.keySet().iterator().next());
    }
    return watch.verdict();
  }

  /** How long a server's beat may stand still: what its last beat said, or else our own setting. */
  public Duration deadAfterOf(String server) {
    Watch watch = watches.get(server);
    return watch == null ? timings.deadAfter() : watch.deadAfter;
  }

  private final class Watch {
    private final String server;
    private @Nullable CompletableFuture<Verdict> latest;
    private Duration deadAfter = timings.deadAfter();
    private long askedAt;
    private @Nullable Version version;
    private @Nullable Long stillAtOldVersion;

    /**
     * How long the beat stood still while its partition took writes, up to {@link #countedUntil}.
     */
    private Duration stalled = Duration.ZERO;

    private long countedUntil;

    Watch(String server) {
      this.server = server;
    }

    CompletableFuture<Verdict> verdict() {
      CompletableFuture<Verdict> known = latest;
      if (known == null || (known.isDone() && !isFresh(known))) {
        return read();
      }
      // The server may have come back since that read, and taken the very lock in question.
      return known.thenCompose(
          shared -> shared == Verdict.DEAD ? readAfter(known) : completedFuture(shared));
    }

    private boolean isFresh(CompletableFuture<Verdict> known) {
      Duration interval = timings.beat().dividedBy(READS_PER_BEAT);
      return !known.isCompletedExceptionally() && loop.since(askedAt).compareTo(interval) < 0;
    }

    private CompletableFuture<Verdict> readAfter(CompletableFuture<Verdict> stale) {
      // On a later turn of the loop, so that everyone who shared the stale read shares this one.
      return loop.submit(() -> stale == latest ? read() : requireNonNull(latest));
    }

    private CompletableFuture<Verdict> read() {
      long previouslyAsked = askedAt;
      askedAt = loop.now();
      CompletableFuture<Verdict> verdict =
          client
              .send(StorageCall.read(Beat.key(server)))
              .thenCompose(
                  beat ->
                      beat.isEmpty()
                          ? completedFuture(Verdict.DEAD)
                          : judge(beat.get(), previouslyAsked));
      latest = verdict;
      return verdict;
    }

    private CompletableFuture<Verdict> judge(Item beat, long previouslyAsked) {
      deadAfter = Beat.deadAfterOf(beat).orElse(timings.deadAfter());
      if (!beat.version().equals(version)) {
        stillAtOldVersion = version == null ? null : previouslyAsked;
        version = beat.version();
        restartCount();
      }
      Duration uncounted = Duration.ofNanos(askedAt - countedUntil);
      Duration probeAfter = deadAfter.dividedBy(stalled.isZero() ? 4 : 12);
      if (uncounted.compareTo(probeAfter) >= 0
          || stalled.plus(uncounted).compareTo(deadAfter) >= 0) {
        return probe(uncounted)
            .thenCompose(
                counted ->
                    stalled.compareTo(deadAfter) >= 0
                        ? reap(beat)
                        : completedFuture(recentVerdict()));
      }
      return completedFuture(recentVerdict());
    }

    private Verdict recentVerdict() {
      Duration lately = timings.beat().multipliedBy(2);
      return stillAtOldVersion != null && loop.since(stillAtOldVersion).compareTo(lately) < 0
          ? Verdict.ALIVE
          : Verdict.UNSURE;
    }

    /**
     * A live server's beat also stands still while its partition is throttled. So time counts only
     * if a write of our own gets through there, and one such write vouches for only a short while.
     */
    private CompletableFuture<Void> probe(Duration uncounted) {
      return client
          .withBudget(timings.withRetries(1, timings.retryBase()))
          .send(StorageCall.delete(Beat.probeKey(server), new Version(0, 0)))
          .handle(
              (nothingDeleted, failure) -> {
                if (failure == null) {
                  stalled =
                      stalled.plus(Collections.min(List.of(uncounted, deadAfter.dividedBy(3))));
                  countedUntil = askedAt;
                } else {
                  restartCount();
                }
                return null;
              });
    }

    private void restartCount() {
      stalled = Duration.ZERO;
      countedUntil = loop.now();
    }

    private CompletableFuture<Verdict> reap(Item beat) {
      return client
          .send(StorageCall.delete(beat))
          .thenApply(
              deleted -> {
                loop.trackCleanup(sweepRequests());
                if (deleted) {
                  onReaped.accept(server);
                  LOG.warn(
                      "Server {} has stopped beating; its locks are free", Texts.quote(server));
                }
                // If not deleted, it beat again or is already gone. The next read tells which.
                return deleted ? Verdict.DEAD : Verdict.UNSURE;
              });
    }

    private CompletableFuture<Void> sweepRequests() {
      return client
          .send(StorageCall.list(Beat.partition(server), HolderRequest.PREFIX))
          .thenCompose(
              items -> Futures.forAll(items, item -> client.send(StorageCall.delete(item))));
    }
  }
}
