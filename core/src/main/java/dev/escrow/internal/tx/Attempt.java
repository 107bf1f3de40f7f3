package dev.escrow.internal.tx;

import static java.util.Objects.requireNonNull;

import dev.escrow.AbortReason;
import dev.escrow.Outcome;
import dev.escrow.error.EscrowException;
import dev.escrow.error.OutcomeUnknownException;
import dev.escrow.error.TooLargeException;
import dev.escrow.internal.client.Priority;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.internal.text.Texts;
import dev.escrow.storage.Item;
import dev.escrow.storage.Proposal;
import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One try at a transaction: its names, and its dealings with the journal record. */
final class Attempt {
  /** Room in a journal record for its key and for the attempts that recovery rules out. */
  private static final int JOURNAL_ALLOWANCE = 16 * 1024;

  private final StorageClient client;
  private final TransactionPlan<?> plan;
  private final String id;
  private final long journalEpoch;
  private Link link;

  /** A later try keeps the id of the first. */
  Attempt(StorageClient client, RandomSource random, TransactionPlan<?> plan, @Nullable String id) {
    this.client = client;
    this.plan = plan;
    String token = random.token();
    this.id = id == null ? token : id;
    this.link =
        new Link(
            switch (plan.kind()) {
              case RECEIPT -> Journal.partitionOfReceipt(this.id);
              case UNDO -> Journal.partitionOfUndo(this.id);
              default -> Journal.partitionOfTransaction(this.id);
            },
            token);
    this.journalEpoch = random.epoch();
  }

  /** The caller's id, or else a generated one. */
  String id() {
    return id;
  }

  /** The attempt gets its full name in {@link #proposal}, before anything is written. */
  Link link() {
    return link;
  }

  /** The write that would commit these drafts, with their ledger entry. */
  Proposal proposal(Collection<Draft<?>> drafts, Instant now) {
    link = link.with(new Link.Stamp(now, (int) drafts.stream().filter(Draft::changed).count()));
    Entry entry =
        new Entry(
            id,
            now,
            plan.memo(),
            drafts.stream().map(Draft::member).toList(),
            plan.kind() == TransactionPlan.Kind.IMPORT,
            false,
            plan.restoration());
    Proposal proposal = Journal.commit(link, entry, journalEpoch);
    int size = requireNonNull(proposal.entry()).size();
    int limit = client.itemLimit() - JOURNAL_ALLOWANCE;
    if (size > limit) {
      // Changes never stop a transaction from committing.
      proposal = Journal.commit(link, entry.withChangesTooLarge(), journalEpoch);
      size = requireNonNull(proposal.entry()).size();
    }
    if (size > limit) {
      throw new TooLargeException(null, "the list of participants and their owners", size, limit);
    }
    return proposal;
  }

  /**
   * The outcome that a journal record gives. It may reflect an earlier send of the same proposal.
   */
  Outcome outcomeIn(Item record) {
    Journal journal;
    try {
      journal = Journal.parse(record, null);
    } catch (EscrowException unreadable) {
      throw new OutcomeUnknownException(null, "its decision is unreadable", unreadable);
    }
    if (journal.wonBy(link.attempt())) {
      return new Outcome.Committed(id);
    }
    return journal.entry() != null
        ? lostTo(journal.entry())
        : aborted(
            AbortReason.LOCK_LOST,
            "another server took a participant's lock, and ruled this attempt out");
  }

  /** Spares others the wait for a try that has failed. They would rule it out themselves. */
  CompletableFuture<Void> ruleOut(Instant now) {
    return Futures.ended(
        client
            .at(Priority.PROGRESS)
            .send(StorageCall.decide(Journal.ruleOut(link, journalEpoch, now))));
  }

  /** What this call amounts to if its id has already committed. Writes nothing. */
  CompletableFuture<Optional<Outcome>> earlierOutcome() {
    return client
        .readJournal(link.journal())
        .thenApply(stored -> stored.map(Journal::entry).map(this::lostTo));
  }

  private Outcome lostTo(Entry winner) {
    return winner.namedExactly(plan.named())
        ? new Outcome.Duplicate(id)
        : aborted(
            AbortReason.ID_IN_USE,
            "the id %s has committed with other participants; an id meant per player must contain the player's key"
                .formatted(Texts.quote(id)));
  }

  private static Outcome aborted(AbortReason reason, String problem) {
    return new Outcome.Aborted(reason, problem, Optional.empty(), Optional.empty());
  }
}
