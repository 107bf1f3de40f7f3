package dev.escrow.internal.tx;

import static java.util.Objects.requireNonNull;

import dev.escrow.AbortReason;
import dev.escrow.Outcome;
import dev.escrow.error.OutcomeUnknownException;
import dev.escrow.error.StorageFailedException;
import dev.escrow.error.TooLargeException;
import dev.escrow.internal.client.Host;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.text.Texts;
import dev.escrow.storage.Proposal;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Makes checked drafts durable, all or none: prepare each, then decide once.
 *
 * <p>Invariant: until the deciding write is sent, giving up needs no write, because nothing else
 * can make this attempt the winner. After it is sent, only an answer from storage counts.
 */
final class Commit {
  /** Room in a journal record for its key and for the attempts that recovery rules out. */
  private static final int JOURNAL_ALLOWANCE = 16 * 1024;

  private final Host host;
  private final TransactionPlan<?> plan;
  private final Consumer<StorageFailedException> overdue;
  private final String id;
  private final Link link;
  private boolean answered;

  Commit(Host host, TransactionPlan<?> plan, Consumer<StorageFailedException> overdue) {
    this.host = host;
    this.plan = plan;
    this.overdue = overdue;
    String attempt = host.random().token();
    this.id = plan.id() == null ? attempt : plan.id();
    this.link =
        new Link(
            plan.kind() == TransactionPlan.Kind.RECEIPT
                ? Journal.partitionOfReceipt(id)
                : Journal.partitionOfTransaction(id),
            attempt);
  }

  String id() {
    return id;
  }

  String journal() {
    return link.journal();
  }

  /** Commits the drafts. A failure means that nothing applied, unless {@link #mayHaveApplied}. */
  CompletableFuture<Outcome> of(Collection<Draft<?>> drafts) {
    List<Draft<?>> changed = drafts.stream().filter(Draft::changed).toList();
    if (plan.id() == null && plan.memo() == null && changed.size() <= 1) {
      return withoutJournal(drafts, changed);
    }
    Proposal proposal = proposal(drafts);
    return Futures.forAll(
            drafts,
            draft ->
                draft.changed()
                    ? draft.prepare(link, clientFor(draft))
                    : draft.confirm(clientFor(draft), drafts.size() == 1))
        .thenCompose(everyPrepareAcknowledged -> decide(proposal))
        .thenApply(journal -> obey(journal, changed));
  }

  /** Whether the drafts may count, despite this failure of {@link #of}. */
  boolean mayHaveApplied(Throwable failure) {
    return answered || failure instanceof OutcomeUnknownException;
  }

  OutcomeUnknownException unknown(Throwable failure) {
    return failure instanceof OutcomeUnknownException unknown
        ? unknown
        : new OutcomeUnknownException(null, "its decision is unreadable", failure);
  }

  /** What this call amounts to if its id has already committed. Writes nothing. */
  CompletableFuture<Optional<Outcome>> earlierOutcome() {
    return host.client(null, plan.timings())
        .readJournal(link.journal())
        .thenApply(stored -> stored.map(Journal::entry).map(this::lostTo));
  }

  /** One head is atomic by itself, so its write is the commit. */
  private CompletableFuture<Outcome> withoutJournal(
      Collection<Draft<?>> drafts, List<Draft<?>> changed) {
    return Futures.forAll(
            drafts,
            draft ->
                draft.changed()
                    ? Futures.done()
                    : draft.confirm(clientFor(draft), drafts.size() == 1))
        .thenCompose(
            saved ->
                Futures.forAll(
                    changed,
                    only ->
                        only.commitAlone(
                            clientFor(only), clientFor(only).retryingForever(overdue))))
        .thenApply(written -> new Outcome.Committed(id));
  }

  private Proposal proposal(Collection<Draft<?>> drafts) {
    Entry entry =
        new Entry(
            id,
            host.loop().scheduler().now(),
            plan.memo(),
            drafts.stream().map(Draft::member).toList(),
            plan.kind() == TransactionPlan.Kind.IMPORT,
            false);
    Proposal proposal = Journal.commit(link, entry, host.random().epoch());
    int size = requireNonNull(proposal.entry()).size();
    int limit = host.itemLimit() - JOURNAL_ALLOWANCE;
    if (size > limit) {
      throw new TooLargeException(null, "the list of participants and their owners", size, limit);
    }
    return proposal;
  }

  private CompletableFuture<Journal> decide(Proposal proposal) {
    return host.client(null, plan.timings())
        .retryingForever(overdue)
        .sendDecisive(StorageCall.decide(proposal))
        .thenApply(
            item -> {
              answered = true;
              return Journal.parse(item, null);
            });
  }

  /** The record may reflect an earlier try of this same call, so only its winner counts. */
  private Outcome obey(Journal journal, List<Draft<?>> changed) {
    if (journal.wonBy(link.attempt())) {
      changed.forEach(draft -> draft.committed(link));
      return new Outcome.Committed(id);
    }
    if (journal.entry() != null) {
      return lostTo(journal.entry());
    }
    String problem = "another server took a participant's lock, and ruled this attempt out";
    return AbortException.outcomeOf(new AbortException(AbortReason.LOCK_LOST, null, problem, null));
  }

  private Outcome lostTo(Entry winner) {
    if (winner.namedExactly(plan.named())) {
      return new Outcome.Duplicate(id);
    }
    String problem =
        "the id %s has committed with other participants; an id meant per player must contain the player's key"
            .formatted(Texts.quote(id));
    return AbortException.outcomeOf(new AbortException(AbortReason.ID_IN_USE, null, problem, null));
  }

  private StorageClient clientFor(Draft<?> draft) {
    return host.client(draft.party().address().id(), plan.timings());
  }
}
