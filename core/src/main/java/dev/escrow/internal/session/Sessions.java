package dev.escrow.internal.session;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.EndReason;
import dev.escrow.LoadOptions;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.ProfileStore;
import dev.escrow.Timings;
import dev.escrow.error.BusyException;
import dev.escrow.error.ProfileInactiveException;
import dev.escrow.internal.client.Monitor;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.lock.LockHandle;
import dev.escrow.internal.lock.LockRequest;
import dev.escrow.internal.mail.MailClaimer;
import dev.escrow.internal.profile.Owners;
import dev.escrow.internal.profile.ProfileOpener;
import dev.escrow.internal.profile.Profiles;
import dev.escrow.internal.profile.StoredProfile;
import dev.escrow.internal.runtime.AsyncMutex;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.Deadline;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.KeyedMutex;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.internal.tx.TransactionManager;
import java.time.Duration;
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
  private final EventLoop loop;
  private final Timings timings;
  private final StorageClient client;
  private final RandomSource random;
  private final Monitor monitor;
  private final Callbacks callbacks;
  private final ProfileOpener opener;
  private final TransactionManager transactions;
  private final Profiles profiles;

  /** Loads of one key go in order, so that the latest is the one whose session lasts. */
  private final KeyedMutex<ProfileId> loadOrder;

  private final Set<Load<?>> loads = new LinkedHashSet<>();

  // Closing reads these on the game's thread, so this object's monitor guards them.
  private final Set<Session<?>> open = new LinkedHashSet<>();
  private final Map<ProfileId, Session<?>> newest = new HashMap<>();
  private @Nullable List<Session<?>> openAtClose;

  /** Any thread. */
  public Sessions(
      EventLoop loop,
      StorageClient client,
      RandomSource random,
      Monitor monitor,
      Callbacks callbacks,
      Timings timings,
      ProfileOpener opener,
      Profiles profiles,
      TransactionManager transactions) {
    this.loop = loop;
    this.timings = timings;
    this.client = client;
    this.random = random;
    this.monitor = monitor;
    this.callbacks = callbacks;
    this.opener = opener;
    this.transactions = transactions;
    this.profiles = profiles;
    this.loadOrder = new KeyedMutex<>(loop);
  }

  /** How long a transaction may keep a session from ending, before it has begun to write. */
  public static Duration graceOf(Timings timings) {
    return timings.closeDeadline().dividedBy(10);
  }

  /** As {@link ProfileStore#load(String, LoadOptions)}. Any thread. */
  public <T> CompletableFuture<Profile<T>> load(
      ProfileId id, SessionType<T> kind, LoadOptions options) {
    // Asked here, since a loop that is stuck could not refuse. Others would take the lock anyway.
    Optional<String> unfit = loop.problem();
    if (unfit.isPresent()) {
      callbacks.requireOutsideFunction("load");
      return callbacks.deliver(
          failedFuture(new BusyException(id, "this server takes no load: " + unfit.get())));
    }
    Load<T> load = new Load<>(id, kind, options);
    Optional<Session<?>> holder = newest(id);
    CompletableFuture<Profile<T>> loaded = callbacks.serve("load", load::start);
    // If the game ends its future itself, by a timeout or with a stand-in, nobody has the session.
    loaded.whenComplete(
        (profile, failure) -> {
          if (failure != null || !load.gave(profile)) {
            loop.execute(load::stop);
          }
        });
    // The game's thread may now wait for this load, and so could not run the holder's listeners.
    if (load.displacesHolder() && callbacks.isCallbackThread()) {
      holder.ifPresent(session -> session.end(EndReason.HANDED_OFF, true));
    }
    return loaded;
  }

  /**
   * Refuses loads, and starts to end every session. Any thread.
   *
   * @return completes, on any thread, when the game has run its closing listeners
   */
  public CompletableFuture<Void> close() {
    List<Session<?>> sessions;
    synchronized (this) {
      sessions = List.copyOf(open);
      openAtClose = sessions;
    }
    loop.execute(
        () ->
            List.copyOf(loads).forEach(load -> load.result.completeExceptionally(load.closing())));
    return Futures.forAll(sessions, session -> session.end(EndReason.SERVER_CLOSED, true));
  }

  /** The sessions that closing has not saved, with the cause of each. */
  public synchronized Map<ProfileId, Throwable> unsaved() {
    Map<ProfileId, Throwable> unsaved = new LinkedHashMap<>();
    for (Session<?> session : requireNonNull(openAtClose)) {
      session.unsaved().ifPresent(cause -> unsaved.put(session.id(), cause));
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
    private final Timings budget;
    private final CompletableFuture<Profile<T>> result = new CompletableFuture<>();
    private volatile @Nullable Session<T> session;

    Load(ProfileId id, SessionType<T> kind, LoadOptions options) {
      this.id = id;
      this.kind = kind;
      this.askHolder = options.askHolder();
      this.owners = options.owners().map(Owners::checked).orElse(null);
      this.budget = options.waitLimit().map(timings::withWaitLimit).orElse(timings);
    }

    CompletableFuture<Profile<T>> start() {
      if (isClosing()) {
        return failedFuture(closing());
      }
      client.about(id).requireRoom(timings.waitLimit());
      Deadline deadline = new Deadline(loop, budget.waitLimit());
      AsyncMutex.Ticket turn = loadOrder.join(id, id);
      loads.add(this);
      result.whenComplete(
          (profile, failure) -> {
            loads.remove(this);
            turn.leave();
          });
      deadline
          .await(turn.granted(), id, "an earlier load of it")
          .thenCompose(granted -> open(deadline))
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
      return askHolder && !budget.waitLimit().isZero();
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

    private CompletableFuture<StoredProfile<T>> open(Deadline deadline) {
      LockRequest request =
          new LockRequest(
              Address.profile(id),
              null,
              askHolder ? LockRequest.Manner.ASK_HOLDER : LockRequest.Manner.WAIT,
              budget,
              deadline,
              kind.profile()::inspect,
              kind.profile().lends());
      CompletableFuture<StoredProfile<T>> opened = opener.open(request, kind.profile(), owners);
      result.whenComplete((profile, failure) -> opened.cancel(false));
      return opened;
    }

    private void begin(StoredProfile<T> opened) {
      Session<T> started =
          new Session<>(
              loop, random, monitor, callbacks, timings, transactions, profiles, kind, opened);
      if (!admit(started)) {
        started.autosave().stop();
        started.events().mute();
        opened.abandon(client.about(id).retryingForever(overdue -> {}));
        throw closing();
      }
      session = started;

      started.closed().thenRun(() -> remove(started));
      result.complete(started);

      Runnable checkMail = () -> {};
      if (kind.mail() != null) {
        MailClaimer<T> claimer =
            new MailClaimer<>(loop, random, callbacks, started, started.profile(), kind.mail());
        started.closed().thenRun(claimer::stop);
        checkMail = claimer::check;
      }
      LockHandle lock = opened.heldLock().handle();
      lock.onAskedToLend(started::lend);
      lock.listen(checkMail, started.autosave()::confirmLock);
      lock.asked().thenRun(() -> started.end(EndReason.HANDED_OFF, false));
      checkMail.run();
    }

    private ProfileInactiveException closing() {
      return new ProfileInactiveException(id, "the server is closing");
    }
  }
}
