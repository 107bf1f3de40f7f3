package dev.escrow.internal.server;

import static java.util.Objects.requireNonNull;

import dev.escrow.Escrow;
import dev.escrow.Health;
import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.ProfileId;
import dev.escrow.ProfileStore;
import dev.escrow.Result;
import dev.escrow.Scheduler;
import dev.escrow.StoreBuilder;
import dev.escrow.Timings;
import dev.escrow.TransactionBuilder;
import dev.escrow.Undo;
import dev.escrow.error.UnsavedProfilesException;
import dev.escrow.internal.client.Monitor;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.engine.Engine;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.history.HistoryContext;
import dev.escrow.internal.history.Quantities;
import dev.escrow.internal.history.Restorer;
import dev.escrow.internal.history.Undoer;
import dev.escrow.internal.mail.Mailroom;
import dev.escrow.internal.profile.ProfileType;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.Deadline;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.internal.session.SessionType;
import dev.escrow.internal.session.Sessions;
import dev.escrow.internal.text.Texts;
import dev.escrow.internal.tx.TransactionSetup;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one implementation of {@link Escrow}. Thread-safe. */
public final class Server implements Escrow {
  private static final Logger LOG = LoggerFactory.getLogger(Server.class);

  /** The part of the close deadline that is kept for withdrawing the server's presence. */
  private static final int LEAVING_SHARE = 25;

  private final Supplier<String> serverId;
  private final EventLoop loop;
  private final StorageClient client;
  private final Monitor monitor;
  private final Callbacks callbacks;
  private final Timings timings;
  private final Engine engine;
  private final Sessions sessions;
  private final HistoryContext history;
  private final Map<String, ProfileType<?>> types = new ConcurrentHashMap<>();
  private final AtomicBoolean closing = new AtomicBoolean();
  private final AtomicBoolean reported = new AtomicBoolean();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();

  public Server(ServerSettings settings) {
    RandomSource random = new RandomSource(settings.random());
    this.loop = new EventLoop(settings.scheduler());
    this.timings = settings.timings();
    this.callbacks = new Callbacks(loop, settings.callbackExecutor());
    this.monitor = new Monitor(loop, settings.metrics());
    this.client =
        new StorageClient(
            settings.storage(), loop, random, monitor, timings, settings.maxConcurrentRequests());
    this.serverId = random.lazyId(settings.name());
    this.engine =
        Engine.assemble(
            loop,
            client,
            random,
            monitor,
            callbacks,
            timings,
            serverId,
            settings.stateless(),
            settings.policy(),
            settings.transactionListeners());
    this.sessions =
        new Sessions(
            loop,
            client,
            random,
            monitor,
            callbacks,
            timings,
            engine.opener(),
            engine.profiles(),
            engine.transactions());
    this.history =
        new HistoryContext(
            loop,
            client,
            callbacks,
            random,
            timings,
            engine.profiles(),
            plan -> engine.transactions().startForGame(plan).thenApply(Result::outcome));
  }

  @Override
  public <T> StoreBuilder<T> store(String name, Class<T> type) {
    return new StoreSetup<>(
        this, Texts.requireName(name, "store name"), requireNonNull(type, "type"));
  }

  @Override
  public TransactionBuilder atomic(Collection<? extends Participant<?>> participants) {
    return new TransactionSetup(engine.transactions(), participants, timings);
  }

  @Override
  public CompletableFuture<Optional<Outcome>> outcome(String id) {
    requireNonNull(id, "id");
    return callbacks.serve("outcome", () -> engine.transactions().outcome(id));
  }

  @Override
  public CompletableFuture<Optional<Undo>> undo(String id, String... quantities) {
    return undoAt(Journal.partitionOfTransaction(Texts.requireKey(id, "id")), quantities);
  }

  @Override
  public CompletableFuture<Optional<Undo>> undoReceipt(String receiptId, String... quantities) {
    return undoAt(Journal.partitionOfReceipt(Texts.requireKey(receiptId, "id")), quantities);
  }

  private CompletableFuture<Optional<Undo>> undoAt(String partition, String... quantities) {
    Undoer undoer = new Undoer(history, this::typeOf, Quantities.of(quantities));
    Undoer.Runner later = commit -> callbacks.serve("an undo", () -> commit.apply(history));
    return callbacks.serve("undo", () -> undoer.plan(partition, later));
  }

  private ProfileType<?> typeOf(String store) {
    ProfileType<?> type = types.get(store);
    if (type == null) {
      throw new IllegalStateException("this server has no store named " + store);
    }
    return type;
  }

  @Override
  public String serverId() {
    return serverId.get();
  }

  @Override
  public Health health() {
    Optional<String> problem =
        closing.get()
            ? Optional.of("the server has closed")
            : loop.problem()
                .or(monitor::storageProblem)
                .or(engine.locks()::presenceProblem)
                .or(callbacks::problem);
    return new Health(problem.isEmpty(), problem);
  }

  @Override
  public CompletableFuture<Void> closeAsync() {
    callbacks.requireOutsideFunction("close");
    if (closing.compareAndSet(false, true)) {
      Duration total = timings.closeDeadline();
      Duration forLeaving = total.dividedBy(LEAVING_SHARE);
      Deadline forSaving = new Deadline(loop, total.minus(forLeaving));
      // The loop keeps the deadline too, but it may be what is stuck.
      Runnable cancelLimit =
          loop.scheduler().schedule(total, () -> reportClosed(sessions.unsaved()));
      closed.whenComplete((done, failure) -> cancelLimit.run());
      loop.execute(client::beginClosing);
      CompletableFuture<Void> closingListeners = loop.adopt(sessions.close());
      loop.submit(() -> shutDown(closingListeners, forSaving, forLeaving))
          .whenCompleteAsync(
              (done, failure) -> {
                Map<ProfileId, Throwable> unsaved = sessions.unsaved();
                client.stop();
                reportClosed(unsaved);
              },
              loop);
    }
    return callbacks.deliver(closed);
  }

  @Override
  public void close() {
    try {
      CompletableFuture<Void> closure = closeAsync();
      awaitDeadline(closure);
      closure.join();
    } catch (CompletionException wrapped) {
      throw wrapped.getCause() instanceof RuntimeException cause ? cause : wrapped;
    }
  }

  /** When no thread will start, not even a timer can keep the deadline, so the caller does. */
  private void awaitDeadline(CompletableFuture<Void> closure) {
    try {
      closure.get(TimeUnit.NANOSECONDS.convert(timings.closeDeadline()), TimeUnit.NANOSECONDS);
    } catch (TimeoutException late) {
      reportClosed(sessions.unsaved());
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException ignored) {
      // The caller joins the future, and so reports this.
    }
  }

  /** Ends the wait for closing, and names whoever is not saved by now. */
  private void reportClosed(Map<ProfileId, Throwable> unsaved) {
    callbacks.close();
    if (unsaved.isEmpty()) {
      closed.complete(null);
    } else if (reported.compareAndSet(false, true)) {
      UnsavedProfilesException report = new UnsavedProfilesException(unsaved);
      LOG.error("Server {} has closed", serverId.get(), report);
      closed.completeExceptionally(report);
    }
  }

  private CompletableFuture<Void> shutDown(
      CompletableFuture<Void> closingListeners, Deadline forSaving, Duration forLeaving) {

    CompletableFuture<Void> idle =
        closingListeners
            .thenRun(() -> engine.transactions().close(Sessions.graceOf(timings)))
            .thenCompose(refused -> loop.idle());
    return loop.awaitAtMost(forSaving.remaining(), idle)
        .thenCompose(
            saved -> {
              engine.transactions().close(Duration.ZERO);
              return loop.awaitAtMost(
                  forLeaving.multipliedBy(9).dividedBy(10), engine.locks().leave());
            });
  }

  /** Two stores of one name would each think that they alone order its profiles' work. */
  <T> ProfileStore<T> register(String name, SessionType<T> kind) {
    if (types.putIfAbsent(name, kind.profile()) != null) {
      throw new IllegalArgumentException("this server already has a store named " + name);
    }
    return new Store<>(
        loop,
        client,
        callbacks,
        engine.shared(),
        engine.locks().isStateless() ? null : sessions,
        new Restorer(history),
        name,
        kind);
  }

  <T, M> Mailroom<T, M> mailroom(Mailroom.Settings<T, M> settings) {
    return new Mailroom<>(loop, client, callbacks, engine.shared(), engine.locks(), settings);
  }

  Scheduler scheduler() {
    return loop.scheduler();
  }
}
