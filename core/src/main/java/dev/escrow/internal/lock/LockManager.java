package dev.escrow.internal.lock;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.ProfileId;
import dev.escrow.Timings;
import dev.escrow.internal.client.Monitor;
import dev.escrow.internal.client.Priority;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.HolderRequest;
import dev.escrow.internal.format.Listing;
import dev.escrow.internal.format.Lock;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.storage.Condition;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A server's locks: what all its acquisitions share. */
public final class LockManager {
  /** A server that has needed no lock for this many beats stops beating. */
  private static final int IDLE_BEATS = 10;

  private final EventLoop loop;
  private final StorageClient client;
  private final RandomSource random;
  private final Monitor monitor;

  private final Supplier<String> server;
  private final Timings timings;
  private final boolean stateless;
  private final Heartbeat heartbeat;
  private final Liveness liveness;
  private final HolderRequests requests;
  private final StallDetector<Address> heads;
  private final Crowds crowds;
  private final Map<String, LockHandle> handles = new LinkedHashMap<>();
  private @Nullable CompletableFuture<Void> verified;
  private Runnable cancelRest = () -> {};

  /** Any thread. */
  public LockManager(
      EventLoop loop,
      StorageClient client,
      RandomSource random,
      Monitor monitor,
      Timings timings,
      Supplier<String> server,
      boolean stateless) {
    this.timings = timings;
    this.stateless = stateless;
    this.loop = loop;
    this.client = client;
    this.random = random;
    this.monitor = monitor;

    this.server = server;
    this.requests = new HolderRequests(loop, client, random, timings, server, this::receive);
    this.heartbeat =
        new Heartbeat(loop, client, random, timings, server, requests::start, this::suspectAll);
    this.liveness = new Liveness(loop, client, timings, reaped -> {});
    this.crowds = new Crowds(loop, random);
    this.heads = new StallDetector<>(loop);
  }

  /**
   * Takes a lock. The future may be failed or cancelled, on the loop, at any time: whatever was
   * already sent is then followed up until no head names it.
   *
   * @param withChunks whether to list the chunks too, which the caller may already have
   */
  public CompletableFuture<HeldLock> acquire(
      LockRequest request, StorageClient about, boolean withChunks) {
    cancelRest.run();
    LockHandle handle =
        new LockHandle(new Lock(server.get(), random.token(), request.lease(), request.lends()));
    handles.put(handle.lock().id(), handle);
    loop.track(handle.ended()).thenRun(() -> forget(handle));
    return new Acquisition(this, loop, about, random, monitor, request, handle).start(withChunks);
  }

  /** Reads a head for one write with no lock, or fails with a {@link ConflictException}. */
  public CompletableFuture<OptimisticWriter> readOptimistically(
      LockRequest request, StorageClient about, boolean withChunks) {
    Address address = request.address();
    return about
        .send(StorageCall.list(address.partition(), withChunks ? "" : Address.HEAD))
        .thenCombine(verified(), (items, fit) -> Listing.parse(address, items))
        .thenApply(
            listing -> {
              Head head = listing.head();
              request.inspect().accept(head == null ? Head.created(address, 0, null) : head);
              // Release 0.1.0, and a sweep where there is no head, would delete this writer's
              // chunks.
              if (head == null
                  || listing.firstFormat()
                  || head.erasing()
                  || head.lock() != null
                  || !listing.waiters().isEmpty()) {
                throw new ConflictException();
              }
              return new OptimisticWriter(loop, about, random, head, listing.chunks());
            });
  }

  /** Waits for a session's profile to come back from its borrower, and returns the new lock. */
  public CompletableFuture<HeldLock> reclaim(HeldLock lender, StorageClient about) {
    return new Reclaiming(loop, about, random, lender).run();
  }

  /** The lease of this server's brief locks. */
  public Lock.Lease leaseFor(Timings call) {
    UnaryOperator<Duration> limit =
        ttl -> stateless ? Collections.min(List.of(ttl, Lock.Lease.STATELESS_TTL)) : ttl;
    return new Lock.Lease(limit.apply(call.lockTtl()), limit.apply(call.txTtl()), stateless);
  }

  /** Whether this server has no beat, and may be frozen whenever no call is running. Any thread. */
  public boolean isStateless() {
    return stateless;
  }

  /**
   * Waits as a load does, asking a session to end, but takes no lock. Fails at the deadline.
   *
   * @param look reads the head
   * @return the first head that has no unwanted lock, or whose holder has lost its claim to it
   */
  public CompletableFuture<Optional<Head>> awaitRelease(
      LockRequest request,
      Supplier<CompletableFuture<Optional<Head>>> look,
      Predicate<Lock> unwanted) {
    Contention wait =
        new Contention(
            this,
            loop,
            client.about(request.address().id()),
            random,
            request,
            new Lock(server.get(), random.token(), null));
    return awaitRelease(wait, look, unwanted).whenComplete((head, failure) -> wait.withdraw(true));
  }

  private CompletableFuture<Optional<Head>> awaitRelease(
      Contention wait, Supplier<CompletableFuture<Optional<Head>>> look, Predicate<Lock> unwanted) {
    long askedAt = loop.now();
    return look.get()
        .thenCompose(
            found -> {
              if (found.map(Head::lock).filter(unwanted).isEmpty()) {
                return completedFuture(found);
              }
              Listing seen = new Listing(found.get(), true, List.of(), List.of());
              return wait.mayTake(found.get(), seen, askedAt)
                  .thenCompose(
                      free ->
                          free
                              ? completedFuture(found)
                              : wait.waitFor(found.get(), seen)
                                  .thenCompose(waited -> awaitRelease(wait, look, unwanted)));
            });
  }

  /** Asks a session to end, and does not wait for it. */
  public CompletableFuture<?> askToRelease(Address address, Lock holder) {
    return requests
        .send(
            holder.server(),
            new HolderRequest(HolderRequest.Kind.RELEASE, address, holder.id()),
            true)
        .stored();
  }

  /** Tells the profile's session, if it has one, that mail has arrived. */
  public CompletableFuture<Void> notifyOfMail(ProfileId id) {
    Address address = Address.profile(id);
    return client
        .about(id)
        .sendInBackground(StorageCall.read(address.headKey()))
        .thenAccept(
            item -> {
              Listing listing = Listing.parse(address, item.stream().toList());
              Lock lock = listing.head() == null ? null : listing.head().lock();
              if (lock != null && lock.isSession()) {
                boolean old = listing.firstFormat();
                requests.send(
                    lock.server(),
                    new HolderRequest(HolderRequest.Kind.MAIL, old ? address : null, lock.id()),
                    old);
              }
            });
  }

  /** As {@link Heartbeat#problem}. Any thread. */
  public Optional<String> presenceProblem() {
    return heartbeat.problem();
  }

  /** Withdraws this server's presence. */
  public CompletableFuture<Void> leave() {
    cancelRest.run();
    requests.stop();
    return heartbeat.leave();
  }

  /** Completes when this server may take locks. */
  CompletableFuture<Void> ready() {
    return stateless ? verified() : heartbeat.ensureStarted(verified());
  }

  HolderRequests requests() {
    return requests;
  }

  StallDetector<Address> heads() {
    return heads;
  }

  Crowds crowds() {
    return crowds;
  }

  boolean isLocal(Lock lock) {
    return lock.server().equals(server.get());
  }

  /** Whether whoever made this acquisition is still there to finish it. */
  CompletableFuture<Liveness.Verdict> livenessOf(String holder, String acquisition) {
    if (!holder.equals(server.get())) {
      return liveness.of(holder);
    }
    return completedFuture(
        handles.containsKey(acquisition) ? Liveness.Verdict.ALIVE : Liveness.Verdict.DEAD);
  }

  /** Completes after the pause, or sooner if the lock is this server's and is let go. */
  CompletableFuture<Void> pauseFor(@Nullable Lock lock, Duration pause) {
    LockHandle local = lock == null ? null : handles.get(lock.id());
    CompletableFuture<Void> slept = loop.sleep(pause);
    return local == null ? slept : slept.acceptEither(local.ended(), woken -> {});
  }

  private CompletableFuture<Void> verified() {
    if (verified == null || verified.isCompletedExceptionally()) {
      verified = client.at(Priority.PROGRESS).sendInBackground(StorageCall.verify());
    }
    return verified;
  }

  private void forget(LockHandle handle) {
    handles.remove(handle.lock().id());
    if (handles.isEmpty() && !stateless) {
      cancelRest = loop.after(timings.beat().multipliedBy(IDLE_BEATS), this::restIfIdle);
    }
  }

  private void restIfIdle() {
    if (handles.isEmpty()) {
      requests.stop();
      heartbeat.rest();
    }
  }

  private void receive(HolderRequest request) {
    LockHandle handle = handles.get(request.lockId());
    if (handle != null) {
      handle.receive(request);
    } else if (request.kind() == HolderRequest.Kind.RELEASE && request.address() != null) {
      loop.track(freeIfOrphan(request.address(), request.lockId()));
    }
  }

  /** A very late copy of a profile's first lock can recreate it after it was pruned as empty. */
  private CompletableFuture<Void> freeIfOrphan(Address address, String lockId) {

    return client
        .readHead(address)
        .thenAccept(
            stored ->
                stored
                    .filter(head -> head.lock() != null && head.lock().id().equals(lockId))
                    .ifPresent(
                        head ->
                            client.send(
                                StorageCall.write(
                                    head.takenBy(null).toItem(),
                                    Condition.exactly(head.version())))));
  }

  private void suspectAll() {
    List.copyOf(handles.values()).forEach(LockHandle::mayBeLost);
  }
}
