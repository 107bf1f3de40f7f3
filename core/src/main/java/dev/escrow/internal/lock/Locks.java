package dev.escrow.internal.lock;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.ProfileId;
import dev.escrow.internal.io.Call;
import dev.escrow.internal.io.Host;
import dev.escrow.internal.io.Sender;
import dev.escrow.internal.presence.Heartbeat;
import dev.escrow.internal.presence.Liveness;
import dev.escrow.internal.presence.Requests;
import dev.escrow.internal.presence.Standstills;
import dev.escrow.internal.record.Address;
import dev.escrow.internal.record.Head;
import dev.escrow.internal.record.Lock;
import dev.escrow.internal.record.Request;
import dev.escrow.storage.Condition;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A server's locks: what all its acquisitions share. */
public final class Locks {
  private final Host host;
  private final String server;
  private final Heartbeat heartbeat;
  private final Liveness liveness;
  private final Requests requests;
  private final Standstills<Address> heads;
  private final Map<String, Claim> claims = new LinkedHashMap<>();

  /** Any thread. */
  public Locks(Host host, String server) {
    this.host = host;
    this.server = server;
    this.requests = new Requests(host, server, this::receive);
    this.heartbeat = new Heartbeat(host, server, requests::start, this::doubtAll);
    this.liveness = new Liveness(host);
    this.heads = new Standstills<>(host.loop());
  }

  /**
   * Takes a lock. The future may be failed or cancelled, on the loop, at any time: whatever was
   * already sent is then followed up until no head names it.
   */
  public CompletableFuture<HeldLock> acquire(LockRequest request) {
    Claim claim = new Claim(new Lock(server, host.dice().token(), request.lease()));
    claims.put(claim.lock().id(), claim);
    host.inFlight().track(claim.ended()).thenRun(() -> claims.remove(claim.lock().id()));
    return new Acquisition(this, host, request, claim).start();
  }

  /** Tells the profile's session, if it has one, that mail has arrived. */
  public CompletableFuture<Void> nudge(ProfileId id) {
    Address address = Address.profile(id);
    return host.inFlight()
        .track(lockOn(address))
        .thenAccept(
            held ->
                held.filter(Lock::isSession)
                    .ifPresent(
                        lock ->
                            requests.send(
                                lock.server(),
                                new Request(Request.Kind.MAIL, address, lock.id()),
                                host.dice().epoch())));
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

  Requests requests() {
    return requests;
  }

  Standstills<Address> heads() {
    return heads;
  }

  /** Whether whoever made this acquisition is still there to finish it. */
  CompletableFuture<Liveness.Verdict> livenessOf(String holder, String acquisition) {
    if (!holder.equals(server)) {
      return liveness.of(holder);
    }
    return completedFuture(
        claims.containsKey(acquisition) ? Liveness.Verdict.ALIVE : Liveness.Verdict.DEAD);
  }

  /** Completes after the pause, or sooner if the lock is this server's and is let go. */
  CompletableFuture<Void> pauseFor(@Nullable Lock lock, Duration pause) {
    Claim local = lock == null ? null : claims.get(lock.id());
    CompletableFuture<Void> slept = host.loop().sleep(pause);
    return local == null ? slept : slept.acceptEither(local.ended(), woken -> {});
  }

  private void receive(Request request) {
    Claim claim = claims.get(request.lockId());
    if (claim != null) {
      claim.receive(request.kind());
    } else if (request.kind() == Request.Kind.RELEASE) {
      host.inFlight().track(freeIfOrphan(request));
    }
  }

  /** A very late copy of a profile's first lock can recreate it after an erasure. */
  private CompletableFuture<Void> freeIfOrphan(Request request) {
    Address address = request.address();
    Sender sender = host.sender(address.id());
    return sender
        .readHead(address)
        .thenAccept(
            stored ->
                stored
                    .filter(
                        head -> head.lock() != null && head.lock().id().equals(request.lockId()))
                    .ifPresent(
                        head ->
                            sender.send(
                                Call.write(
                                    head.takenBy(null).toItem(),
                                    Condition.exactly(head.version())))));
  }

  private CompletableFuture<Optional<Lock>> lockOn(Address address) {
    return host.sender(address.id()).readHead(address).thenApply(head -> head.map(Head::lock));
  }

  private void doubtAll() {
    List.copyOf(claims.values()).forEach(Claim::doubt);
  }
}
