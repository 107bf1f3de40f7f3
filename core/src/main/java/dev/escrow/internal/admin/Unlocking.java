package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.admin.Unlocked;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Lock;
import dev.escrow.internal.lock.LockManager;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Ends the one acquisition that held a profile when the operator looked, and no later one. */
final class Unlocking {
  private final Heads heads;
  private final Eviction eviction;
  private final Address address;
  private final Servers servers;
  private final LockManager locks;
  private final boolean force;
  private final boolean dry;
  private Unlocked result = Unlocked.RELEASED;

  Unlocking(Job job, Address address, boolean force) {
    this.heads = new Heads(job);
    this.servers = new Servers(job);
    this.eviction = new Eviction(job, servers, address);
    this.address = address;
    this.locks = job.engine().locks();
    this.force = force;
    this.dry = job.isDry();
  }

  /** Frees whichever lock there is now. */
  CompletableFuture<Unlocked> run() {
    return run(any -> true);
  }

  /** Frees the lock only if it is the one that a plan saw; null if that saw none. */
  CompletableFuture<Unlocked> runOnlyOn(@Nullable Lock planned) {
    return run(lock -> lock.equals(planned));
  }

  private CompletableFuture<Unlocked> run(Predicate<Lock> confirmed) {
    return heads
        .read(address)
        .thenApply(head -> head.filter(it -> !Heads.isBareTombstone(it)))
        .thenCompose(
            head -> {
              Lock lock = head.map(Head::lock).orElse(null);
              if (lock == null) {
                return completedFuture(head.isEmpty() ? Unlocked.NOT_FOUND : Unlocked.NOT_LOCKED);
              }
              if (!confirmed.test(lock)) {
                return completedFuture(Unlocked.CHANGED);
              }
              if (force) {
                return heads.retry(address, () -> force(lock)).thenCompose(how -> tell(lock, how));
              }
              return dry
                  ? servers
                      .isDead(lock.server())
                      .thenApply(dead -> dead ? Unlocked.TAKEN : Unlocked.RELEASED)
                  : heads.retry(address, () -> await(lock));
            });
  }

  private CompletableFuture<Optional<Unlocked>> force(Lock lock) {
    return heads.read(address).thenCompose(head -> take(head.orElse(null), lock));
  }

  private CompletableFuture<Optional<Unlocked>> await(Lock lock) {
    return eviction
        .byAsking(lock::equals)
        .thenCompose(
            seen ->
                lock.equals(seen.holder())
                    ? failedFuture(eviction.timedOut(lock))
                    : take(seen.head(), lock));
  }

  private CompletableFuture<Optional<Unlocked>> take(@Nullable Head head, Lock lock) {
    if (head == null || !lock.equals(head.lock())) {
      return completedFuture(Optional.of(result));
    }
    return heads
        .free(head)
        .thenCompose(
            written ->
                written
                    ? heads.sweep(address).thenApply(swept -> Optional.of(Unlocked.TAKEN))
                    : heads.read(address).thenApply(now -> noteWhetherTaken(head, now)));
  }

  /** The write may have been rejected by its own earlier try. */
  private Optional<Unlocked> noteWhetherTaken(Head before, Optional<Head> now) {
    if (now.map(Head::forced).filter(before.version()::equals).isPresent()) {
      result = Unlocked.TAKEN;
    }
    return Optional.empty();
  }

  /** A forced session would otherwise play on, unsaved, until its next write. */
  private CompletableFuture<Unlocked> tell(Lock lock, Unlocked how) {
    return how == Unlocked.TAKEN && lock.isSession()
        ? locks.askToRelease(address, lock).thenApply(told -> how)
        : completedFuture(how);
  }
}
