package dev.escrow.internal.server;

import static java.util.Objects.requireNonNull;

import dev.escrow.Escrow;
import dev.escrow.Health;
import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.ProfileId;
import dev.escrow.ProfileStore;
import dev.escrow.StoreBuilder;
import dev.escrow.TransactionBuilder;
import dev.escrow.error.UnsavedProfilesException;
import dev.escrow.internal.client.Host;
import dev.escrow.internal.lock.LockManager;
import dev.escrow.internal.runtime.Deadline;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.internal.session.SessionType;
import dev.escrow.internal.session.Sessions;
import dev.escrow.internal.shared.SharedProfiles;
import dev.escrow.internal.text.Texts;
import dev.escrow.internal.tx.TransactionManager;
import dev.escrow.internal.tx.TransactionSetup;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one implementation of {@link Escrow}. Thread-safe. */
public final class Server implements Escrow {
  private static final Logger LOG = LoggerFactory.getLogger(Server.class);

  /** The part of the close deadline that is kept for withdrawing the server's presence. */
  private static final int LEAVING_SHARE = 25;

  private final String serverId;
  private final Host host;
  private final LockManager locks;
  private final TransactionManager transactions;
  private final SharedProfiles shared;
  private final Sessions sessions;
  private final Set<String> storeNames = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean closing = new AtomicBoolean();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();

  public Server(ServerSettings settings) {
    this.host =
        new Host(
            settings.storage(),
            new EventLoop(settings.scheduler()),
            new RandomSource(settings.random()),
            settings.callbackExecutor(),
            settings.timings(),
            settings.metrics(),
            settings.maxConcurrentRequests());
    this.serverId = settings.name() + "-" + host.random().token();
    this.locks = new LockManager(host, serverId);
    this.transactions =
        new TransactionManager(host, settings.policy(), settings.transactionListeners());
    this.shared = new SharedProfiles(host, locks, transactions);
    this.sessions = new Sessions(host, locks, transactions, shared);
  }

  @Override
  public <T> StoreBuilder<T> store(String name, Class<T> type) {
    return new StoreSetup<>(
        this, Texts.requireName(name, "store name"), requireNonNull(type, "type"));
  }

  @Override
  public TransactionBuilder atomic(Collection<? extends Participant<?>> participants) {
    return new TransactionSetup(transactions, participants, host.timings());
  }

  @Override
  public CompletableFuture<Optional<Outcome>> outcome(String id) {
    requireNonNull(id, "id");
    return host.serve("outcome", () -> transactions.outcome(id));
  }

  @Override
  public String serverId() {
    return serverId;
  }

  @Override
  public Health health() {
    Optional<String> problem =
        closing.get()
            ? Optional.of("the server has closed")
            : host.monitor().storageProblem().or(locks::presenceProblem);
    return new Health(problem.isEmpty(), problem);
  }

  @Override
  public CompletableFuture<Void> closeAsync() {
    host.callbacks().requireOutsideFunction("close");
    if (closing.compareAndSet(false, true)) {
      Duration total = host.timings().closeDeadline();
      Duration forLeaving = total.dividedBy(LEAVING_SHARE);
      Deadline forSaving = new Deadline(host.loop(), total.minus(forLeaving));
      host.loop().execute(host::beginClosing);
      CompletableFuture<Void> closingListeners = host.loop().adopt(sessions.close());
      Futures.forward(
          host.loop().submit(() -> shutDown(closingListeners, forSaving, forLeaving)), closed);
    }
    return host.callbacks().deliver(closed);
  }

  @Override
  public void close() {
    try {
      closeAsync().join();
    } catch (CompletionException wrapped) {
      throw wrapped.getCause() instanceof RuntimeException cause ? cause : wrapped;
    }
  }

  private CompletableFuture<Void> shutDown(
      CompletableFuture<Void> closingListeners, Deadline forSaving, Duration forLeaving) {
    EventLoop loop = host.loop();
    CompletableFuture<Void> idle =
        closingListeners
            .thenRun(transactions::close)
            .thenCompose(refused -> host.inFlight().idle());
    return loop.awaitAtMost(forSaving.remaining(), idle)
        .thenCompose(
            saved -> {
              transactions.close();
              return loop.awaitAtMost(forLeaving, locks.leave());
            })
        .thenRun(
            () -> {
              Map<ProfileId, Throwable> unsaved = sessions.unsaved();
              host.stop();
              if (!unsaved.isEmpty()) {
                UnsavedProfilesException report = new UnsavedProfilesException(unsaved);
                LOG.error("Server {} has closed", serverId, report);
                throw report;
              }
            });
  }

  /** Two stores of one name would each think that they alone order its profiles' work. */
  <T> ProfileStore<T> register(String name, SessionType<T> kind, @Nullable Letters<?> letters) {
    if (!storeNames.add(name)) {
      throw new IllegalArgumentException("this server already has a store named " + name);
    }
    return new Store<>(name, kind, letters, host, locks, transactions, shared, sessions);
  }

  Host host() {
    return host;
  }
}
