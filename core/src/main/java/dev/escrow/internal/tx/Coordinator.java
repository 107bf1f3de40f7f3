package dev.escrow.internal.tx;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.AbortReason;
import dev.escrow.Outcome;
import dev.escrow.ProfileId;
import dev.escrow.Result;
import dev.escrow.error.ProfileInactiveException;
import dev.escrow.internal.client.Host;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.runtime.Deadline;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.text.Redaction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One call's way through a transaction: claim, run the body, post the mail, {@link Commit}, finish.
 *
 * <p>No deadlock: a run joins all its profiles' queues in one step, then takes their stored locks
 * in key order, and only then does the same for inboxes. Whoever holds an inbox waits for nothing
 * else.
 */
final class Coordinator<R> {
  private static final Logger LOG = LoggerFactory.getLogger(Coordinator.class);

  /** What the retry of a transaction that has committed may well run into. */
  private static final Set<AbortReason> MAY_BE_REPLAYS =
      Set.of(
          AbortReason.DECLINED,
          AbortReason.BODY_FAILED,
          AbortReason.INVALID_DATA,
          AbortReason.TOO_LARGE,
          AbortReason.INBOX_FULL,
          AbortReason.PROFILE_LOCKED,
          AbortReason.POLICY_RESTRICTED);

  private final TransactionManager transactions;
  private final Host host;
  private final TransactionPlan<R> plan;
  private final Commit commit;
  private final Deadline deadline;
  private final List<Participation<?>> parties;
  private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
  private final CompletableFuture<Result<R>> answer = new CompletableFuture<>();

  // Written by the worker that runs the body, while the loop waits for it.
  private @Nullable Workspace workspace;
  private @Nullable R value;

  Coordinator(TransactionManager transactions, Host host, TransactionPlan<R> plan) {
    this.transactions = transactions;
    this.host = host;
    this.plan = plan;
    this.commit = new Commit(host, plan, this::goPending);
    this.deadline = new Deadline(host.loop(), plan.timings().waitLimit());
    this.parties = new ArrayList<>(plan.parties().values());
    parties.sort(Comparator.comparing(Participation::address));
  }

  Coordinator<R> start() {
    host.inFlight().track(outcome);
    admit()
        .thenCompose(admitted -> claim(named(false)))
        .thenCompose(claimed -> claim(named(true)))
        .thenCompose(claimed -> host.loop().work(() -> host.callbacks().runFunction(this::runBody)))
        .thenCompose(done -> post(done).thenCompose(posted -> commit.of(done.drafts())))
        .whenComplete(this::conclude);
    return this;
  }

  /** The first answer, which may be {@link Outcome.Pending}. Never fails. */
  CompletableFuture<Result<R>> answer() {
    return answer;
  }

  /** The final answer. Fails if it cannot be learnt. */
  CompletableFuture<Result<R>> resolution() {
    return outcome.thenApply(this::resultOf);
  }

  /** Whether the body ran. Known once there is an answer. */
  boolean ranBody() {
    return workspace != null;
  }

  private CompletableFuture<Void> admit() {
    if (transactions.isClosed()) {
      return failedFuture(
          new ProfileInactiveException(parties.get(0).address().id(), "the server is closing"));
    }
    return plan.id() == null
        ? Futures.done()
        : deadline.await(
            transactions.claimId(commit.journal(), outcome), null, "an earlier call with this id");
  }

  private List<Participation<?>> named(boolean inboxes) {
    return parties.stream().filter(party -> party.address().inbox() == inboxes).toList();
  }

  private CompletableFuture<Void> claim(List<Participation<?>> inKeyOrder) {
    List<CompletableFuture<Void>> turns = inKeyOrder.stream().map(Participation::enqueue).toList();
    CompletableFuture<Void> queued = Futures.done();
    CompletableFuture<Void> atFront = new CompletableFuture<>();
    for (int i = 0; i < turns.size(); i++) {
      CompletableFuture<Void> turn = turns.get(i);
      ProfileId profile = inKeyOrder.get(i).address().id();
      queued = queued.thenCompose(earlier -> deadline.await(turn, profile, "other work on it"));
      // A party that is refused, or becomes blocked, ends the wait for all the others.
      turn.exceptionally(
          refusal -> {
            atFront.completeExceptionally(refusal);
            return null;
          });
    }
    Futures.forward(queued, atFront);
    CompletableFuture<Void> locked = atFront;
    for (Participation<?> party : inKeyOrder) {
      locked = locked.thenCompose(earlier -> party.lock(deadline));
    }
    return locked;
  }

  private Workspace runBody() {
    if (plan.paid()) {
      parties.forEach(party -> transactions.policy().require(party.address().id(), party.owners()));
    }
    Workspace drafts = new Workspace(transactions, plan.parties());
    workspace = drafts;
    value = drafts.run(plan.body());
    return drafts;
  }

  @SuppressWarnings("unchecked") // A plan has an inbox under its address, and nothing else.
  private CompletableFuture<Void> post(Workspace drafts) {
    if (drafts.mail().isEmpty()) {
      return Futures.done();
    }
    List<Participation<?>> added = new ArrayList<>();
    List<Runnable> deliveries = new ArrayList<>();
    drafts
        .mail()
        .forEach(
            (address, post) -> {
              Participation<Inbox> named = (Participation<Inbox>) plan.parties().get(address);
              Participation<Inbox> inbox =
                  named != null ? named : post.mailroom().inboxOf(address.id(), plan.timings());
              if (named == null) {
                added.add(inbox);
              }
              deliveries.add(() -> drafts.deliver(inbox, post.letters()));
            });
    parties.addAll(added);
    return Futures.forAll(
            plan.paid() ? drafts.mail().keySet() : Set.<Address>of(),
            inbox -> transactions.policy().requireOfRecipient(inbox.id(), plan.timings()))
        .thenCompose(allowed -> claim(added))
        .thenCompose(claimed -> host.loop().perform(() -> deliveries.forEach(Runnable::run)));
  }

  /** The commit is out and unanswered, so nothing may be built on either possible state. */
  private void goPending(Throwable why) {
    if (answer.isDone()) {
      return;
    }
    LOG.warn("The commit of {} is unanswered; they are blocked until it is", addresses(), why);
    parties.forEach(Participation::block);
    if (plan.id() == null) {
      transactions.claimId(commit.journal(), outcome); // Its caller now learns the generated id.
    }
    answer.complete(resultOf(new Outcome.Pending(commit.id(), host.callbacks().deliver(outcome))));
  }

  private void conclude(@Nullable Outcome decided, @Nullable Throwable failure) {
    Throwable cause = failure == null ? null : Futures.cause(failure);
    if (cause != null && commit.mayHaveApplied(cause)) {
      goPending(cause);
      parties.forEach(Participation::leaveToRecovery);
      outcome.completeExceptionally(commit.unknown(cause));
      return;
    }
    Outcome known = cause == null ? requireNonNull(decided) : AbortException.outcomeOf(cause);
    Futures.done()
        .thenCompose(now -> finishParties(known instanceof Outcome.Committed))
        .exceptionally(
            unexpected -> {
              // The outcome stands whatever went wrong here, and the caller must still hear it.
              LOG.error(
                  "A transaction on {} did not finish cleanly",
                  addresses(),
                  Redaction.forLog(unexpected));
              return null;
            })
        .thenCompose(finished -> checkForReplay(known))
        .thenAccept(
            last -> {
              log(last);
              outcome.complete(last);
              answer.complete(resultOf(last));
            });
  }

  private CompletableFuture<Void> finishParties(boolean committed) {

    Map<Participation<?>, Draft<?>> drafts = new HashMap<>();
    if (workspace != null) {
      workspace.drafts().forEach(draft -> drafts.put(draft.party(), draft));
      if (committed) {
        workspace.mail().forEach((inbox, post) -> post.mailroom().nudge(inbox.id()));
      }
    }
    return Futures.forAll(
        parties,
        party -> {
          Draft<?> draft = drafts.get(party);
          return draft == null ? party.finish(null) : draft.finish(committed);
        });
  }

  /** A retried trade usually declines, because the item has gone. The journal knows why. */
  private CompletableFuture<Outcome> checkForReplay(Outcome known) {
    boolean suspect =
        plan.id() != null
            && known instanceof Outcome.Aborted aborted
            && MAY_BE_REPLAYS.contains(aborted.reason());
    if (!suspect) {
      return completedFuture(known);
    }
    return commit
        .earlierOutcome()
        .handle(
            (earlier, failure) ->
                failure == null
                    ? earlier.orElse(known)
                    : AbortException.outcomeOf(Futures.cause(failure)));
  }

  private Result<R> resultOf(Outcome known) {
    boolean counts = known instanceof Outcome.Committed || known instanceof Outcome.Pending;
    return new Result<>(known, counts ? Optional.ofNullable(value) : Optional.empty());
  }

  private void log(Outcome last) {
    if (last instanceof Outcome.Aborted aborted) {
      Throwable cause = Redaction.forLog(aborted.cause().orElse(null));
      switch (aborted.reason()) {
        case BODY_FAILED -> LOG.error("The body of a transaction on {} threw", addresses(), cause);
        case INTERNAL_ERROR ->
            LOG.error("A transaction on {} failed unexpectedly", addresses(), cause);
        case INVALID_DATA, TOO_LARGE, INCOMPATIBLE_DATA, STORAGE_FAILED ->
            LOG.warn("A transaction on {} was aborted", addresses(), cause);
        default -> {}
      }
    }
  }

  private List<Address> addresses() {
    return parties.stream().map(Participation::address).toList();
  }
}
