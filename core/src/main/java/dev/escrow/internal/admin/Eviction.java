package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.error.ProfileLockedException;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Lock;
import dev.escrow.internal.lock.LockRequest;
import dev.escrow.internal.runtime.Deadline;
import dev.escrow.internal.runtime.Futures;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One wait, of at most the wait limit, for a holder to let go. The lock's own code does the
 * waiting.
 */
final class Eviction {
  /**
   * The head as last read.
   *
   * @param head null if there is none
   * @param holder null unless a server that may be alive still holds it
   */
  record Seen(@Nullable Head head, @Nullable Lock holder) {}

  private final Job job;
  private final Servers servers;
  private final LockRequest request;

  Eviction(Job job, Servers servers, Address address) {
    this.job = job;
    this.servers = servers;
    Deadline deadline = new Deadline(job.loop(), job.timings().waitLimit());
    this.request =
        new LockRequest(
            address, null, LockRequest.Manner.EVICT, job.timings(), deadline, any -> {});
  }

  /** Asks a session to save and let go. A dry run takes it that the session would. */
  CompletableFuture<Seen> byAsking(Predicate<Lock> unwanted) {
    if (job.isDry()) {
      return look().thenApply(head -> new Seen(head.orElse(null), null));
    }
    return job.engine()
        .locks()
        .awaitRelease(request, this::look, unwanted)
        .thenApply(
            head ->
                new Seen(
                    head.orElse(null), head.map(Head::lock).filter(unwanted.negate()).orElse(null)))
        .exceptionallyCompose(
            failure ->
                Futures.cause(failure) instanceof ProfileLockedException
                    ? look().thenCompose(this::judge)
                    : failedFuture(failure));
  }

  ProfileLockedException timedOut(Lock holder) {
    return new ProfileLockedException(
        request.address().id(), holder.server(), "it was still locked after " + request.deadline());
  }

  /** The wait limit may be shorter than it takes to tell that a server is dead. */
  private CompletableFuture<Seen> judge(Optional<Head> head) {
    Lock holder = head.map(Head::lock).orElse(null);
    return (holder == null ? completedFuture(true) : servers.isDead(holder.server()))
        .thenApply(gone -> new Seen(head.orElse(null), gone ? null : holder));
  }

  private CompletableFuture<Optional<Head>> look() {
    return new Heads(job).readOrSalvage(request.address());
  }
}
