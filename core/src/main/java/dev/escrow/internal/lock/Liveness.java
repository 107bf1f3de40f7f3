package dev.escrow.internal.lock;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.Timings;
import dev.escrow.internal.client.Monitor;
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
import java.util.LinkedHashMap;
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
  private final Monitor monitor;
  private final Timings timings;
  private final Consumer<String> onReaped;
  private final StallDetector<String> beats;
  private final Map<String, Watch> watches = new LinkedHashMap<>(4, 0.75f, true);

  public Liveness(EventLoop loop, StorageClient client, Monitor monitor, Timings timings) {
    this(loop, client, monitor, timings, server -> {});
  }

  /** Also tells of each server whose presence it deletes. */
  public Liveness(
      EventLoop loop,
      StorageClient client,
      Monitor monitor,
      Timings timings,
      Consumer<String> onReaped) {
    this.loop = loop;
    this.client = client;
    this.monitor = monitor;
    this.timings = timings;
    this.onReaped = onReaped;
    this.beats = new StallDetector<>(loop);
  }

  /** Judges a server, deleting its presence if its beat has stood still for too long. */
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
    private long outagesSeen;
    private @Nullable Version version;
    private @Nullable Long stillAtOldVersion;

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
      long asked = loop.now();
      askedAt = asked;
      CompletableFuture<Verdict> verdict =
          client
              .send(StorageCall.read(Beat.key(server)).at(StorageCall.Priority.FIRST))
              .thenCompose(
                  beat ->
                      beat.isEmpty()
                          ? completedFuture(Verdict.DEAD)
                          : judge(beat.get(), previouslyAsked, asked));
      latest = verdict;
      return verdict;
    }

    private CompletableFuture<Verdict> judge(Item beat, long previouslyAsked, long asked) {
      Version seen = Beat.versionOf(beat);
      deadAfter = Beat.deadAfterOf(beat).orElse(timings.deadAfter());
      if (version != null && !version.equals(seen)) {
        stillAtOldVersion = previouslyAsked;
      }
      version = seen;
      if (outagesSeen != monitor.outages()) {
        // While storage failed for this server, it may have failed that one's beats too.
        outagesSeen = monitor.outages();
        beats.forget(server);
      }
      if (beats.observe(server, seen, asked).compareTo(deadAfter) >= 0) {
        return reap(beat);
      }
      Duration lately = timings.beat().multipliedBy(2);
      boolean moved =
          stillAtOldVersion != null && loop.since(stillAtOldVersion).compareTo(lately) < 0;
      return completedFuture(moved ? Verdict.ALIVE : Verdict.UNSURE);
    }

    private CompletableFuture<Verdict> reap(Item beat) {
      return client
          .send(StorageCall.delete(beat).at(StorageCall.Priority.FIRST))
          .thenApply(
              deleted -> {
                loop.track(sweepRequests());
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
