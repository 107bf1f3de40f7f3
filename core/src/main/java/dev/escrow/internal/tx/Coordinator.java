package dev.escrow.internal.tx;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.AbortReason;
import dev.escrow.Outcome;
import dev.escrow.Result;
import dev.escrow.error.LockLostException;
import dev.escrow.error.OutcomeUnknownException;
import dev.escrow.internal.client.Priority;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.lock.ConflictException;
import dev.escrow.internal.profile.Participation;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.Deadline;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.internal.text.Redaction;
import dev.escrow.storage.Proposal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one transaction by two-phase commit: {@link #lock}, {@link #execute}, {@link #prepare},
 * {@link #decide}, {@link #apply}.
 *
 * <p>Invariant: until the deciding write is sent, giving up needs no write, because nothing else
 * can make this attempt the winner. After it is sent, only an answer from storage counts.
 *
 * <p>A stateless server first tries without locks. Every head is then written on the condition of
 * the version that was read, and after a conflict the phases run again with locks.
 */
final class Coordinator<R> {
  private static final Logger LOG = LoggerFactory.getLogger(Coordinator.class);
  private static final int LOGGED_PARTIES = 10;

  /** What the retry of a transaction that has committed may well run into. */
  private static final Set<AbortReason> MAY_BE_REPLAYS =
      Set.of(
          AbortReason.DECLINED,
          AbortReason.BODY_FAILED,
          AbortReason.INVALID_DATA,
          AbortReason.INCOMPATIBLE_DATA,
          AbortReason.TOO_LARGE,
          AbortReason.INBOX_FULL,
          AbortReason.INBOX_NOT_EMPTY,
          AbortReason.NOT_FOUND,
          AbortReason.PROFILE_LOCKED,
          AbortReason.POLICY_RESTRICTED);

  private final EventLoop loop;
  private final StorageClient client;
  private final Callbacks callbacks;
  private final PolicyCheck policy;
  private final RunningIds ids;
  private final TransactionPlan<R> plan;
  private final RandomSource random;
  private final boolean stateless;
  private final Deadline deadline;
  private final List<Participation<?>> parties;

  private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
  private final CompletableFuture<Result<R>> answer = new CompletableFuture<>();

  private Attempt attempt;
  private boolean optimistic;
  private boolean announced;
  private CompletableFuture<Void> executed = new CompletableFuture<>();

  // Written by the worker that runs the body, while the loop waits for it.
  private @Nullable Workspace workspace;
  private @Nullable R value;

  Coordinator(
      EventLoop loop,
      StorageClient client,
      RandomSource random,
      Callbacks callbacks,
      PolicyCheck policy,
      RunningIds ids,
      boolean stateless,
      TransactionPlan<R> plan) {
    this.random = random;
    this.stateless = stateless;
    this.optimistic = stateless;
    this.loop = loop;
    this.client = client.withBudget(plan.timings()).at(Priority.TRANSACTION);
    this.callbacks = callbacks;
    this.policy = policy;
    this.ids = ids;
    this.plan = plan;
    this.attempt = new Attempt(this.client, random, plan, plan.id());
    this.deadline = new Deadline(loop, plan.timings().waitLimit());
    this.parties = new ArrayList<>(plan.parties().values());
  }

  /**
   * Starts the phases, unless {@code admitted} has failed.
   *
   * @param server what the handles that the body uses must belong to
   * @param announced whether a listener will hear of the changes
   */
  void start(CompletableFuture<Void> admitted, Object server, boolean announced) {
    this.announced = announced;
    loop.track(outcome);
    CompletableFuture<Outcome> first = runPhases(admitted.thenCompose(open -> reserveId()), server);
    (optimistic
            ? first
                .handle((decided, failure) -> afterOptimisticTry(first, server))
                .thenCompose(Function.identity())
            : first)
        .whenComplete(this::apply);
  }

  private CompletableFuture<Outcome> runPhases(CompletableFuture<Void> ready, Object server) {
    CompletableFuture<Outcome> decided =
        executed.thenCompose(drafted -> prepare()).thenCompose(this::decide);
    Futures.forward(
        ready.thenCompose(now -> lock(parties)).thenCompose(locked -> execute(server)), executed);
    return decided;
  }

  /**
   * Returns the try's own outcome if that stands, and otherwise runs the phases again with locks.
   */
  private CompletableFuture<Outcome> afterOptimisticTry(
      CompletableFuture<Outcome> tried, Object server) {
    return tried
        .thenApply(
            decided -> {
              if (decided instanceof Outcome.Aborted aborted
                  && aborted.reason() == AbortReason.LOCK_LOST
                  && !answer.isDone()) {
                throw new ConflictException(); // Someone who wanted a participant ruled it out.
              }
              return decided;
            })
        .exceptionallyCompose(failure -> endFailedTry(Futures.cause(failure)))
        .exceptionallyCompose(
            failure -> {
              if (!(Futures.cause(failure) instanceof ConflictException)) {
                return failedFuture(failure);
              }
              if (answer.isDone()) {
                return failedFuture(
                    new LockLostException(
                        plan.profiles().get(0), "another writer was there first"));
              }
              parties.stream()
                  .filter(party -> !plan.parties().containsValue(party))
                  .forEach(inbox -> inbox.finish(null));
              parties.retainAll(new HashSet<>(plan.parties().values()));
              parties.forEach(Participation::undoLock);
              optimistic = false;
              workspace = null;
              attempt = new Attempt(client, random, plan, attempt.id());
              executed = new CompletableFuture<>();
              return runPhases(Futures.done(), server);
            });
  }

  /**
   * A try that has prepared rules itself out. A body that refused may have seen half of another
   * transaction, so its refusal stands only if no head has changed.
   */
  private CompletableFuture<Outcome> endFailedTry(Throwable failure) {
    CompletableFuture<Void> ended = Futures.done();
    if (!executed.isCompletedExceptionally()) {
      ended =
          !(failure instanceof OutcomeUnknownException) && needsJournal()
              ? attempt.ruleOut(loop.scheduler().now())
              : ended;
    } else if (parties.size() + plan.mailboxes().size() > 1
        && !(failure instanceof ConflictException)
        && MAY_BE_REPLAYS.contains(AbortException.outcomeOf(failure).reason())) {
      ended =
          Futures.forAll(
              parties,
              party -> party.isLocked() ? party.stored().lock().confirm(client) : Futures.done());
    }
    return ended.thenCompose(unchanged -> failedFuture(failure));
  }

  /** Aborts the transaction, unless it has begun to prepare. A body that is running is ignored. */
  void interrupt(RuntimeException reason) {
    executed.completeExceptionally(reason);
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

  /** The parties with their changes. Known once the answer is that it committed, or may have. */
  List<Entry.Member> members() {
    return requireNonNull(workspace).drafts().stream().map(Draft::member).toList();
  }

  private CompletableFuture<Void> reserveId() {
    return plan.id() == null
        ? Futures.done()
        : deadline.await(
            ids.reserve(attempt.link().journal(), outcome), null, "an earlier call with this id");
  }

  /** Phase 1. Gets each participant's turn on this server, and its stored lock. */
  private CompletableFuture<Void> lock(Collection<Participation<?>> wanted) {
    return new LockOrder(loop, plan.timings(), deadline, optimistic, this::interrupt)
        .lockAll(wanted);
  }

  /** Phase 2. Runs the body on private drafts. The inboxes that it sends to then join in. */
  private CompletableFuture<Void> execute(Object server) {
    Map<Object, MailboxHandle.Contents<?>> mailboxes = new HashMap<>();
    return Futures.forAll(
            plan.mailboxes(),
            mailbox -> mailbox.read().thenAccept(contents -> mailboxes.put(mailbox, contents)))
        .thenCompose(read -> plan.onLocked().get())
        .thenCompose(
            ready ->
                callbacks
                    .runOnWorker(() -> runBody(server, mailboxes))
                    .exceptionallyCompose(
                        refusal ->
                            confirmIfSeveral(mailboxes.values())
                                .thenCompose(unchanged -> failedFuture(refusal))))
        .thenCompose(mail -> mail.isEmpty() || executed.isDone() ? Futures.done() : deliver(mail));
  }

  /** Inboxes are read without locks, so a body that refused may have seen a message in neither. */
  private static CompletableFuture<Void> confirmIfSeveral(
      Collection<MailboxHandle.Contents<?>> read) {
    return read.size() > 1 ? Futures.forAll(read, MailboxHandle.Contents::confirm) : Futures.done();
  }

  private List<Recipients.Delivery<?>> runBody(
      Object server, Map<Object, MailboxHandle.Contents<?>> mailboxes) {
    if (plan.paid()) {
      parties.forEach(party -> policy.require(party.address().id(), party.owners()));
    }
    workspace = new Workspace(server, plan.parties(), mailboxes);
    value = workspace.run(plan.body());
    List<Recipients.Delivery<?>> mail = workspace.deliveries();
    if (mail.isEmpty()) {
      recordChanges();
    }
    return mail;
  }

  /** Compares each sealed draft with its profile, if the ledger or a listener will want that. */
  private void recordChanges() {
    if (announced || needsJournal()) {
      requireNonNull(workspace).drafts().forEach(Draft::recordChanges);
    }
  }

  private CompletableFuture<Void> deliver(List<Recipients.Delivery<?>> mail) {
    Map<Object, Participation<?>> added = new LinkedHashMap<>();
    for (Recipients.Delivery<?> delivery : mail) {
      if (!plan.parties().containsKey(delivery.inbox().identity())) {
        added.computeIfAbsent(delivery.inbox().identity(), inbox -> delivery.inbox().enlist());
      }
    }
    parties.addAll(added.values());
    return Futures.forAll(
            requireNonNull(workspace).recipients(),
            delivery ->
                plan.paid()
                    ? policy.requireOfRecipient(delivery.inbox().id(), plan.timings())
                    : Futures.done())
        .thenCompose(allowed -> lock(added.values()))
        .thenCompose(locked -> Futures.forAll(mail, delivery -> delivery.onLocked().get()))
        .thenCompose(
            checked ->
                loop.perform(
                    () -> {
                      requireNonNull(workspace).deliver(added);
                      recordChanges();
                    }));
  }

  /**
   * Phase 3. Stores each changed draft beside its profile's data, and confirms the others.
   *
   * @return the write that decides, unless one head's own write can: it is atomic by itself
   */
  private CompletableFuture<Optional<Proposal>> prepare() {
    Collection<Draft<?>> drafts = requireNonNull(workspace).drafts();
    Optional<Proposal> proposal =
        needsJournal()
            ? Optional.of(attempt.proposal(drafts, loop.scheduler().now()))
            : Optional.empty();
    return Futures.forAll(
            drafts,
            draft -> {
              if (!draft.changed()) {
                // With no lock, a mere read beside the prepares would allow write skew.
                return optimistic && proposal.isPresent()
                    ? draft.rewrite(clientFor(draft))
                    : draft.confirm(clientFor(draft));
              }
              return proposal.isPresent()
                  ? draft.prepare(attempt.link(), clientFor(draft))
                  : Futures.done();
            })
        .thenApply(everyOneAcknowledged -> proposal);
  }

  /** A restore replays only what is in the ledger, and an import spares only mail that is there. */
  private boolean needsJournal() {
    List<Draft<?>> changed = changed();
    return plan.id() != null
        || plan.memo() != null
        || changed.size() > 1
        || changed.stream()
            .anyMatch(
                only ->
                    only.isDeleted()
                        || ((only.keepsHistory() || only.address().inbox())
                            && plan.kind() != TransactionPlan.Kind.INTERNAL)
                        || (optimistic && parties.size() > 1));
  }

  /** Phase 4. Sends the one write that commits, until it is answered, and obeys the answer. */
  private CompletableFuture<Outcome> decide(Optional<Proposal> proposal) {
    if (proposal.isEmpty()) {
      return Futures.forAll(
              changed(),
              only ->
                  only.commitAlone(
                      clientFor(only),
                      clientFor(only).at(Priority.PROGRESS).retryingForever(this::doubt)))
          .thenApply(written -> new Outcome.Committed(attempt.id()));
    }
    return client
        .at(Priority.PROGRESS)
        .retryingForever(this::doubt)
        .sendDecisive(StorageCall.decide(proposal.get()))
        .thenApply(attempt::outcomeIn);
  }

  /** The deciding write is out and unanswered, so nothing may be built on either possible state. */
  private void doubt(Throwable why) {
    if (answer.isDone()) {
      return;
    }
    LOG.warn("The commit of {} is unanswered; they are blocked until it is", addresses(), why);
    parties.forEach(Participation::doubt);
    if (plan.id() == null) {
      ids.reserve(attempt.link().journal(), outcome); // Its caller now learns the generated id.
    }
    answer.complete(resultOf(new Outcome.Pending(attempt.id(), callbacks.deliver(outcome))));
  }

  /**
   * Phase 5. Gives each participant the result, and then tells the caller. It waits for no write.
   */
  private void apply(@Nullable Outcome decided, @Nullable Throwable failure) {
    Throwable cause = failure == null ? null : Futures.cause(failure);
    if (cause instanceof OutcomeUnknownException) {
      doubt(cause);
      parties.forEach(Participation::leaveToRecovery);
      (stateless ? quiesce() : Futures.done()).thenRun(() -> outcome.completeExceptionally(cause));
      return;
    }
    Outcome known = cause == null ? requireNonNull(decided) : AbortException.outcomeOf(cause);
    Futures.done()
        .thenCompose(
            now ->
                known instanceof Outcome.Committed
                    ? finishCommitted()
                    : Futures.forAll(parties, party -> party.finish(null)))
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
        .thenCompose(last -> stateless ? quiesce().thenApply(quiet -> last) : completedFuture(last))
        .thenAccept(
            last -> {
              log(last);
              outcome.complete(last);
              answer.complete(resultOf(last));
            });
  }

  /** A stateless server may be frozen as soon as it answers, so it first finishes every request. */
  private CompletableFuture<Void> quiesce() {
    return loop.awaitAtMost(
        plan.timings().requestTimeout(),
        Futures.forAll(parties, Participation::unlocked).thenCompose(free -> loop.cleanedUp()));
  }

  private CompletableFuture<Void> finishCommitted() {
    requireNonNull(workspace).recipients().forEach(delivery -> delivery.onCommitted().run());
    return Futures.forAll(workspace.drafts(), Draft::finishCommitted);
  }

  /** A retried trade usually declines, because the item has gone. The journal knows why. */
  private CompletableFuture<Outcome> checkForReplay(Outcome known) {
    if (plan.id() == null
        || !(known instanceof Outcome.Aborted aborted)
        || !MAY_BE_REPLAYS.contains(aborted.reason())) {
      return completedFuture(known);
    }
    return attempt
        .earlierOutcome()
        .handle(
            (earlier, failure) ->
                failure == null
                    ? earlier.orElse(known)
                    : AbortException.outcomeOf(Futures.cause(failure)));
  }

  private List<Draft<?>> changed() {
    return requireNonNull(workspace).drafts().stream().filter(Draft::changed).toList();
  }

  private StorageClient clientFor(Draft<?> draft) {
    return client.about(draft.address().id());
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

  /** The first few, for a log line. */
  private String addresses() {
    List<Address> first =
        parties.stream().limit(LOGGED_PARTIES).map(Participation::address).toList();
    int others = parties.size() - first.size();
    return others == 0 ? first.toString() : first + " and " + others + " more";
  }
}
