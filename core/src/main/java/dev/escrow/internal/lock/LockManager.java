package dev.escrow.internal.lock;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.ProfileId;
import dev.escrow.Timings;
import dev.escrow.internal.client.Monitor;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.HolderRequest;
import dev.escrow.internal.format.Lock;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.storage.Condition;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A server's locks: what all its acquisitions share. */
public final class LockManager {
  private final EventLoop loop;
  private final StorageClient client;
  private final RandomSource random;
  private final Monitor monitor;

  private final String server;
  private final Heartbeat heartbeat;
  private final Liveness liveness;
  private final HolderRequests requests;
  private final StallDetector<Address> heads;
  private final Map<String, LockHandle> handles = new LinkedHashMap<>();

  /** Any thread. */
  public LockManager(
      EventLoop loop,
      StorageClient client,
      RandomSource random,
      Monitor monitor,
      Timings timings,
      String server) {
    this.loop = loop;
    this.client = client;
    this.random = random;
    this.monitor = monitor;

    this.server = server;
    this.requests = new HolderRequests(loop, client, timings, server, this::receive);
    this.heartbeat =
        new Heartbeat(loop, client, random, timings, server, requests::start, this::suspectAll);
    this.liveness = new Liveness(loop, client, monitor, timings);
    this.heads = new StallDetector<>(loop);
  }

  /**
   * Takes a lock. The future may be failed or cancelled, on the loop, at any time: whatever was
   * already sent is then followed up until no head names it.
   */
  public CompletableFuture<HeldLock> acquire(LockRequest request) {
    LockHandle handle = new LockHandle(new Lock(server, random.token(), request.lease()));
    handles.put(handle.lock().id(), handle);
    loop.track(handle.ended()).thenRun(() -> handles.remove(handle.lock().id()));
    return new Acquisition(this, loop, client, random, monitor, request, handle).start();
  }

  /** Tells the profile's session, if it has one, that mail has arrived. */
  public CompletableFuture<Void> notifyOfMail(ProfileId id) {
    Address address = Address.profile(id);
    return loop.track(lockOn(address))
        .thenAccept(
            held ->
                held.filter(Lock::isSession)
                    .ifPresent(
                        lock ->
                            requests.send(
                                lock.server(),
                                new HolderRequest(HolderRequest.Kind.MAIL, address, lock.id()),
                                random.epoch())));
  }

  /** As {@link Heartbeat#problem}. Any thread. */
  public Optional<String> presenceProblem() {
    return heartbeat.problem();
  }

  /** Withdraws this server's presence. */
  public CompletableFuture<Void> leave() {
    requests.stop();
    return heartbeat.leave();
  }

  Heartbeat heartbeat() {
    return heartbeat;
  }

  HolderRequests requests() {
    return requests;
  }

  StallDetector<Address> heads() {
    return heads;
  }

  /** Whether whoever made this acquisition is still there to finish it. */
  CompletableFuture<Liveness.Verdict> livenessOf(String holder, String acquisition) {
    if (!holder.equals(server)) {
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

  private void receive(HolderRequest request) {
    LockHandle handle = handles.get(request.lockId());
    if (handle != null) {
      handle.receive(request.kind());
    } else if (request.kind() == HolderRequest.Kind.RELEASE) {
      loop.track(freeIfOrphan(request));
    }
  }

  /** A very late copy of a profile's first lock can recreate it after an erasure. */
  private CompletableFuture<Void> freeIfOrphan(HolderRequest request) {
    Address address = request.address();

    return client
        .readHead(address)
        .thenAccept(
            stored ->
                stored
                    .filter(
                        head -> head.lock() != null && head.lock().id().equals(request.lockId()))
                    .ifPresent(
                        head ->
                            client.send(
                                StorageCall.write(
                                    head.takenBy(null).toItem(),
                                    Condition.exactly(head.version())))));
  }

  private CompletableFuture<Optional<Lock>> lockOn(Address address) {
    return client.about(address.id()).readHead(address).thenApply(head -> head.map(Head::lock));
  }

  private void suspectAll() {
    List.copyOf(handles.values()).forEach(LockHandle::mayBeLost);
  }
}
