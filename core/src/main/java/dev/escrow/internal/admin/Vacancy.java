package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.error.ProfileLockedException;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.HolderRequest;
import dev.escrow.internal.format.Lock;
import dev.escrow.internal.runtime.Deadline;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One wait, of at most the wait limit, for a head that no live server holds. It takes no lock: only
 * a session's lock may ask a holder to leave, and the game's trades would abort on meeting one.
 */
final class Vacancy {
  private static final Duration POLL = Duration.ofMillis(100);

  /**
   * The head as last read.
   *
   * @param head null if there is none
   * @param holder null unless a server that may be alive still holds it
   */
  record Seen(@Nullable Head head, @Nullable Lock holder) {}

  private final Job job;
  private final Heads heads;
  private final Servers servers;
  private final Address address;
  private final Deadline deadline;
  private @Nullable Item request;
  private @Nullable Lock asked;

  Vacancy(Job job, Servers servers, Address address) {
    this.job = job;
    this.heads = new Heads(job);
    this.servers = servers;
    this.address = address;
    this.deadline = new Deadline(job.loop(), job.timings().waitLimit());
  }

  /** Asks a session to save and let go. A dry run takes it that the session would. */
  CompletableFuture<Seen> byAsking(Predicate<Lock> unwanted) {
    if (job.isDry()) {
      return heads.readOrSalvage(address).thenApply(head -> new Seen(head.orElse(null), null));
    }
    return look(unwanted).thenCompose(seen -> withdraw().thenApply(withdrawn -> seen));
  }

  /** Leaves a release request, which a holder that has lost the lock answers by ending. */
  CompletableFuture<?> ask(Lock holder) {
    if (!holder.isSession() || holder.equals(asked)) {
      return Futures.done();
    }
    Item note =
        new HolderRequest(HolderRequest.Kind.RELEASE, address, holder.id())
            .toItem(holder.server(), job.random().epoch());
    return withdraw()
        .thenCompose(
            withdrawn -> {
              asked = holder;
              request = note;
              return job.send(StorageCall.write(note, Condition.ABSENT));
            });
  }

  ProfileLockedException timedOut(Lock holder) {
    return new ProfileLockedException(
        address.id(), holder.server(), "it was still locked after " + deadline);
  }

  private CompletableFuture<Seen> look(Predicate<Lock> unwanted) {
    return heads
        .readOrSalvage(address)
        .thenCompose(
            found -> {
              Head head = found.orElse(null);
              Lock holder = head == null ? null : head.lock();
              if (holder == null || !unwanted.test(holder)) {
                return completedFuture(new Seen(head, holder));
              }
              boolean last = deadline.passed();
              return (last ? servers.isDead(holder.server()) : servers.seemsDead(holder.server()))
                  .thenCompose(
                      dead ->
                          dead || last
                              ? completedFuture(new Seen(head, dead ? null : holder))
                              : ask(holder)
                                  .thenCompose(sent -> pause())
                                  .thenCompose(slept -> look(unwanted)));
            });
  }

  private CompletableFuture<Void> pause() {
    return job.loop().sleep(job.random().jitter(POLL, 0.8));
  }

  private CompletableFuture<?> withdraw() {
    Item sent = request;
    request = null;
    asked = null;
    return sent == null ? Futures.done() : job.send(StorageCall.delete(sent));
  }
}
