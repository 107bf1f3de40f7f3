package dev.escrow.internal.tx;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.AbortReason;
import dev.escrow.Changes;
import dev.escrow.Escrow;
import dev.escrow.Outcome;
import dev.escrow.Policy;
import dev.escrow.ProfileId;
import dev.escrow.Result;
import dev.escrow.TransactionEnded;
import dev.escrow.error.ProfileInactiveException;
import dev.escrow.internal.client.Monitor;
import dev.escrow.internal.client.Priority;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.Notifier;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.internal.text.Texts;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts a server's transactions, and tells its listeners how they ended. */
public final class TransactionManager {
  /** Before its body, these say that a transaction never began, so no listener hears of it. */
  private static final Set<AbortReason> GUARDS =
      Set.of(AbortReason.PROFILE_INACTIVE, AbortReason.BUSY, AbortReason.POLICY_RESTRICTED);

  private final EventLoop loop;
  private final StorageClient client;
  private final RandomSource random;
  private final Monitor monitor;
  private final Callbacks callbacks;
  private final PolicyCheck policy;
  private final List<Consumer<TransactionEnded>> listeners;
  private final Notifier notifier;
  private final RunningIds ids;
  private final boolean stateless;
  private final Set<Coordinator<?>> games = new LinkedHashSet<>();
  private boolean closed;

  /** Any thread. */
  public TransactionManager(
      EventLoop loop,
      StorageClient client,
      RandomSource random,
      Monitor monitor,
      Callbacks callbacks,
      boolean stateless,
      @Nullable Policy policy,
      List<Consumer<TransactionEnded>> listeners) {
    this.loop = loop;
    this.client = client;
    this.random = random;
    this.monitor = monitor;
    this.callbacks = callbacks;
    this.policy = new PolicyCheck(loop, client, callbacks, policy);
    this.listeners = listeners;
    this.stateless = stateless;
    this.notifier = new Notifier(callbacks, "transactions");
    this.ids = new RunningIds(loop);
  }

  /** Runs one of Escrow's own transactions, and waits out a {@link Outcome.Pending}. */
  public <R> CompletableFuture<Result<R>> run(TransactionPlan<R> plan) {
    return start(plan, false).resolution();
  }

  /** As {@link Escrow#outcome}. */
  public CompletableFuture<Optional<Outcome>> outcome(String id) {
    if (!Texts.isKey(id)) {
      return completedFuture(Optional.empty());
    }
    String journal = Journal.partitionOfTransaction(id);
    CompletableFuture<Outcome> local = ids.resolutionOf(journal);
    if (local != null) {
      return completedFuture(Optional.of(new Outcome.Pending(id, callbacks.deliver(local))));
    }
    return client
        .readJournal(journal)
        .thenApply(stored -> stored.map(Journal::winner).map(winner -> new Outcome.Committed(id)));
  }

  /**
   * Refuses new transactions, and aborts those of the game that have not begun to prepare in time.
   */
  public void close(Duration grace) {
    if (!closed && !games.isEmpty()) {
      loop.sleep(grace)
          .thenRun(
              () ->
                  List.copyOf(games)
                      .forEach(
                          it ->
                              it.interrupt(
                                  new ProfileInactiveException(null, "the server is closing"))));
    }
    closed = true;
  }

  /** Any thread. */
  Callbacks callbacks() {
    return callbacks;
  }

  /** Any thread. */
  <R> Result<R> refuse(AbortException refusal) {
    Outcome outcome = AbortException.outcomeOf(refusal);
    monitor.report(metrics -> metrics.transactionEnded(outcome, Duration.ZERO));
    return new Result<>(outcome, Optional.empty());
  }

  /** Any thread. */
  public <R> CompletableFuture<Result<R>> startForGame(TransactionPlan<R> plan) {
    long startedAt = loop.now();
    return loop.submit(
        () -> {
          Coordinator<R> coordinator = start(plan, true);
          games.add(coordinator);
          coordinator.answer().thenRun(() -> games.remove(coordinator));
          return coordinator
              .answer()
              .whenComplete(
                  (result, never) -> announce(plan, coordinator, result.outcome(), startedAt));
        });
  }

  private <R> Coordinator<R> start(TransactionPlan<R> plan, boolean sheddable) {
    Coordinator<R> coordinator =
        new Coordinator<>(loop, client, random, callbacks, policy, ids, stateless, plan);
    coordinator.start(
        Futures.done().thenRun(() -> admit(plan, sheddable)),
        this,
        sheddable && !listeners.isEmpty());
    return coordinator;
  }

  private void admit(TransactionPlan<?> plan, boolean sheddable) {
    if (closed) {
      throw new ProfileInactiveException(plan.profiles().get(0), "the server is closing");
    }
    if (sheddable) {
      client.at(Priority.TRANSACTION).requireRoom(plan.timings().requestTimeout());
    }
  }

  private void announce(
      TransactionPlan<?> plan, Coordinator<?> coordinator, Outcome outcome, long startedAt) {
    Duration latency = loop.since(startedAt);
    monitor.report(metrics -> metrics.transactionEnded(outcome, latency));
    if (listeners.isEmpty()
        || (!coordinator.ranBody()
            && outcome instanceof Outcome.Aborted aborted
            && GUARDS.contains(aborted.reason()))) {
      return;
    }
    tell(plan, coordinator, outcome);
    if (outcome instanceof Outcome.Pending) {
      coordinator.resolution().thenAccept(result -> tell(plan, coordinator, result.outcome()));
    }
  }

  private void tell(TransactionPlan<?> plan, Coordinator<?> coordinator, Outcome outcome) {
    List<Entry.Member> members =
        outcome instanceof Outcome.Committed ? coordinator.members() : List.of();
    notifier.tell(
        "transaction ended",
        listeners,
        listener ->
            listener.accept(new TransactionEnded(plan.profiles(), outcome, changesOf(members))));
  }

  private static Map<ProfileId, Changes> changesOf(List<Entry.Member> members) {
    Map<ProfileId, Changes> changes = new LinkedHashMap<>();
    for (Entry.Member member : members) {
      Address address = requireNonNull(member.address());
      if (!address.inbox()) {
        changes.put(address.id(), member.changes().read());
      }
    }
    return Collections.unmodifiableMap(changes);
  }
}
