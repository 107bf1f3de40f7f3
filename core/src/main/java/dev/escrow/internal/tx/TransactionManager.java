package dev.escrow.internal.tx;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.AbortReason;
import dev.escrow.Escrow;
import dev.escrow.Outcome;
import dev.escrow.Policy;
import dev.escrow.ProfileId;
import dev.escrow.ProfileStore;
import dev.escrow.Result;
import dev.escrow.TransactionEnded;
import dev.escrow.internal.client.Host;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.runtime.AsyncMutex;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.KeyedMutex;
import dev.escrow.internal.runtime.Notifier;
import dev.escrow.internal.text.Texts;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a server's transactions share: the policy, the listeners, and the ids in use. */
public final class TransactionManager {
  /** Before its body, these say that a transaction never began, so no listener hears of it. */
  private static final Set<AbortReason> GUARDS =
      Set.of(AbortReason.PROFILE_INACTIVE, AbortReason.BUSY, AbortReason.POLICY_RESTRICTED);

  private final Host host;
  private final PolicyCheck policy;
  private final List<Consumer<TransactionEnded>> listeners;
  private final Notifier notifier;
  private final KeyedMutex<String> ids;
  private final Map<String, CompletableFuture<Outcome>> running = new HashMap<>();
  private boolean closed;

  /** Any thread. */
  public TransactionManager(
      Host host, @Nullable Policy policy, List<Consumer<TransactionEnded>> listeners) {
    this.host = host;
    this.policy = new PolicyCheck(host, policy);
    this.listeners = listeners;
    this.notifier = new Notifier(host.callbacks(), "transactions");
    this.ids = new KeyedMutex<>(host.loop());
  }

  /** Runs one of Escrow's own transactions, and waits out a {@link Outcome.Pending}. */
  public <R> CompletableFuture<Result<R>> run(TransactionPlan<R> plan) {
    return new Coordinator<>(this, host, plan).start().resolution();
  }

  /** Sends one message, from no profile. Any thread. */
  public CompletableFuture<Outcome> send(
      ProfileStore<?> store, Participation<Inbox> inbox, String id, Object message) {
    callbacks().requireOutsideFunction("send");
    try {
      TransactionSetup.requireText(requireNonNull(id, "id"), "id");
    } catch (AbortException refusal) {
      return callbacks().deliver(completedFuture(refuse(refusal).outcome()));
    }
    Function<Workspace, Boolean> body =
        tx -> {
          tx.send(store, inbox.address().id().key(), message);
          return true;
        };
    TransactionPlan<Boolean> plan =
        new TransactionPlan<>(
            Map.of(inbox.address(), inbox),
            id,
            TransactionPlan.Kind.TRANSACTION,
            null,
            false,
            host.timings(),
            body);
    return callbacks().deliver(startForGame(plan).thenApply(Result::outcome));
  }

  /** As {@link Escrow#outcome}. */
  public CompletableFuture<Optional<Outcome>> outcome(String id) {
    if (!Texts.isKey(id)) {
      return completedFuture(Optional.empty());
    }
    String journal = Journal.partitionOfTransaction(id);
    CompletableFuture<Outcome> local = running.get(journal);
    if (local != null) {
      return completedFuture(Optional.of(new Outcome.Pending(id, callbacks().deliver(local))));
    }
    return host.client(null)
        .readJournal(journal)
        .thenApply(stored -> stored.map(Journal::winner).map(winner -> new Outcome.Committed(id)));
  }

  /** Refuses every transaction that has not yet reached the loop. */
  public void close() {
    closed = true;
  }

  /** Any thread. */
  Callbacks callbacks() {
    return host.callbacks();
  }

  /** Any thread. */
  <R> Result<R> refuse(AbortException refusal) {
    Outcome outcome = AbortException.outcomeOf(refusal);
    host.monitor().report(metrics -> metrics.transactionEnded(outcome, Duration.ZERO));
    return new Result<>(outcome, Optional.empty());
  }

  /** Any thread. */
  <R> CompletableFuture<Result<R>> startForGame(TransactionPlan<R> plan) {
    long start = host.loop().now();
    return host.loop()
        .submit(
            () -> {
              Coordinator<R> run = new Coordinator<>(this, host, plan).start();
              return run.answer()
                  .whenComplete((result, never) -> announce(plan, run, result.outcome(), start));
            });
  }

  boolean isClosed() {
    return closed;
  }

  PolicyCheck policy() {
    return policy;
  }

  /**
   * Completes when every earlier call with this id has ended; the id is held until this one has.
   */
  CompletableFuture<Void> claimId(String journal, CompletableFuture<Outcome> resolution) {
    AsyncMutex.Ticket turn = ids.join(journal, null);
    turn.granted().thenRun(() -> running.put(journal, resolution));
    resolution.whenComplete(
        (outcome, unknown) -> {
          running.remove(journal, resolution);
          turn.leave();
        });
    return turn.granted();
  }

  private void announce(TransactionPlan<?> plan, Coordinator<?> run, Outcome outcome, long start) {
    Duration latency = host.loop().since(start);
    host.monitor().report(metrics -> metrics.transactionEnded(outcome, latency));
    if (listeners.isEmpty()
        || (!run.ranBody()
            && outcome instanceof Outcome.Aborted aborted
            && GUARDS.contains(aborted.reason()))) {
      return;
    }
    List<ProfileId> participants =
        plan.parties().values().stream().map(party -> party.address().id()).toList();
    Consumer<Outcome> tell =
        told ->
            notifier.tell(
                "transaction ended",
                listeners,
                it -> it.accept(new TransactionEnded(participants, told)));
    tell.accept(outcome);
    if (outcome instanceof Outcome.Pending) {
      run.resolution().thenAccept(result -> tell.accept(result.outcome()));
    }
  }
}
