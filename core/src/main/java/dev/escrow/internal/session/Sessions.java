package dev.escrow.internal.session;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.EndReason;
import dev.escrow.LoadOptions;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.ProfileStore;
import dev.escrow.Timings;
import dev.escrow.error.ProfileInactiveException;
import dev.escrow.internal.client.Host;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.lock.HeldLock;
import dev.escrow.internal.lock.LockHandle;
import dev.escrow.internal.lock.LockManager;
import dev.escrow.internal.lock.LockRequest;
import dev.escrow.internal.profile.Owners;
import dev.escrow.internal.profile.ProfileOpener;
import dev.escrow.internal.profile.StoredProfile;
import dev.escrow.internal.runtime.AsyncMutex;
import dev.escrow.internal.runtime.Deadline;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.KeyedMutex;
import dev.escrow.internal.shared.SharedProfiles;
import dev.escrow.internal.tx.TransactionManager;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A server's sessions, from the call to load each until it has ended. */
public final class Sessions {
  private final Host host;
  private final LockManager locks;
  private final TransactionManager transactions;
  private final SharedProfiles shared;

  /** Loads of one key go in order, so that the latest is the one whose session lasts. */
  private final KeyedMutex<ProfileId> loadOrder;

  private final Set<Load<?>> loads = new LinkedHashSet<>();

  // Closing reads these on the game's thread, so this object's monitor guards them.
  private final Set<Session<?>> open = new LinkedHashSet<>();
  private final Map<ProfileId, Session<?>> newest = new HashMap<>();
  private @Nullable List<Session<?>> openAtClose;

  /** Any thread. */
  public Sessions(
      Host host, LockManager locks, TransactionManager transactions, SharedProfiles shared) {
    this.host = host;
    this.locks = locks;
    this.transactions = transactions;
    this.shared = shared;
    this.loadOrder = new KeyedMutex<>(host.loop());
  }

  /** As {@link ProfileStore#load(String, LoadOptions)}. Any thread. */
  public <T> CompletableFuture<Profile<T>> load(
      ProfileId id, SessionType<T> kind, LoadOptions options) {
    Load<T> load = new Load<>(id, kind, options);
    Optional<Session<?>> holder = newest(id);
    CompletableFuture<Profile<T>> loaded = host.serve("load", load::start);
    // If the game ends its future itself, by a timeout or with a stand-in, nobody has the session.
    loaded.whenComplete(
        (profile, failure) -> {
          if (failure != null || !load.gave(profile)) {
            host.loop().execute(load::stop);
          }
        });
    // The game's thread may now wait for this load, and so could not run the holder's listeners.
    if (load.displacesHolder() && host.callbacks().isCallbackThread()) {
      holder.ifPresent(session -> session.end(EndReason.HANDED_OFF, true));
    }
    return loaded;
  }

  /**
   * Refuses loads, and starts to end every session. Any thread.
   *
   * @return completes, on any thread, when the game has had its last word on each
   */
  public CompletableFuture<Void> close() {
    List<Session<?>> sessions;
    synchronized (this) {
      sessions = List.copyOf(open);
      openAtClose = sessions;
    }
    host.loop()
        .execute(
            () ->
                List.copyOf(loads)
                    .forEach(load -> load.result.completeExceptionally(load.closing())));
    return Futures.forAll(sessions, session -> session.end(EndReason.SERVER_CLOSED, true));
  }

  /** The sessions that closing has not saved, with the cause of each. Loop only. */
  public synchronized Map<ProfileId, Throwable> unsaved() {
    Map<ProfileId, Throwable> unsaved = new LinkedHashMap<>();
    for (Session<?> session : requireNonNull(openAtClose)) {
      session.keeper().unsaved().ifPresent(cause -> unsaved.put(session.id(), cause));
    }
    return unsaved;
  }

  private synchronized boolean isClosing() {
    return openAtClose != null;
  }

  private synchronized boolean admit(Session<?> session) {
    if (isClosing()) {
      return false;
    }
    newest.put(session.id(), session);
    return open.add(session);
  }

  private synchronized Optional<Session<?>> newest(ProfileId id) {
    return Optional.ofNullable(newest.get(id));
  }

  private synchronized void remove(Session<?> session) {
    open.remove(session);
    newest.remove(session.id(), session);
  }

  /** One call to load. Loop only, once constructed. */
  private final class Load<T> {
    private final ProfileId id;
    private final SessionType<T> kind;
    private final boolean askHolder;
    private final @Nullable List<String> owners;
    private final Timings timings;
    private final CompletableFuture<Profile<T>> result = new CompletableFuture<>();
    private volatile @Nullable Session<T> session;

    Load(ProfileId id, SessionType<T> kind, LoadOptions options) {
      this.id = id;
      this.kind = kind;
      this.askHolder = options.askHolder();
      this.owners = options.owners().map(Owners::checked).orElse(null);
      this.timings = options.waitLimit().map(host.timings()::withWaitLimit).orElse(host.timings());
    }

    CompletableFuture<Profile<T>> start() {
      if (isClosing()) {
        return failedFuture(closing());
      }
      Deadline deadline = new Deadline(host.loop(), timings.waitLimit());
      AsyncMutex.Ticket turn = loadOrder.join(id, id);
      loads.add(this);
      result.whenComplete(
          (profile, failure) -> {
            loads.remove(this);
            turn.leave();
          });
      deadline
          .await(turn.granted(), id, "an earlier load of it")
          .thenCompose(granted -> acquire(deadline))
          .thenCompose(
              lock -> new ProfileOpener<>(host, locks, lock, kind.source(), timings).open(owners))
          .thenAccept(this::begin)
          .exceptionally(
              failure -> {
                result.completeExceptionally(Futures.cause(failure));
                return null;
              });
      return result;
    }

    /** Any thread. */
    boolean displacesHolder() {
      return askHolder && !timings.waitLimit().isZero();
    }

    /** Any thread. */
    boolean gave(@Nullable Profile<T> profile) {
      return profile != null && profile.equals(session);
    }

    void stop() {
      result.cancel(false);
      if (session != null) {
        session.discard();
      }
    }

    private CompletableFuture<HeldLock> acquire(Deadline deadline) {
      CompletableFuture<HeldLock> lock =
          locks.acquire(
              new LockRequest(
                  Address.profile(id), null, askHolder, timings, deadline, kind.source()::inspect));
      result.whenComplete((profile, failure) -> lock.cancel(false));
      return lock;
    }

    private void begin(StoredProfile<T> holding) {
      Session<T> started = new Session<>(host, transactions, kind, holding);
      if (result.isDone() || !admit(started)) {
        holding.abandon(host.client(id).retryingForever(overdue -> {}));
        throw closing();
      }
      session = started;
      LockedProfile<T> keeper = started.keeper();
      keeper.start();
      keeper.ended().thenRun(() -> remove(started));
      result.complete(started);

      Runnable checkMail =
          kind.mail() == null
              ? () -> {}
              : new MailClaimer<>(host, shared, started, kind.mail())::check;
      LockHandle claim = holding.lock().claim();
      claim.listen(checkMail, keeper::confirmLock);
      claim.asked().thenRun(() -> started.end(EndReason.HANDED_OFF, false));
      checkMail.run();
    }

    private ProfileInactiveException closing() {
      return new ProfileInactiveException(id, "the server is closing");
    }
  }
}
