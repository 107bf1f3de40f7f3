package dev.escrow.internal.tx;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.AbortReason;
import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.ProfileId;
import dev.escrow.Result;
import dev.escrow.Timings;
import dev.escrow.Transaction;
import dev.escrow.TransactionBuilder;
import dev.escrow.internal.profile.Participation;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.text.Texts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Gathers a transaction's settings, and runs its guards, on the game's thread. */
public final class TransactionSetup implements TransactionBuilder {
  private final TransactionManager transactions;
  private final List<Participant<?>> participants;
  private Timings timings;
  private @Nullable String id;
  private @Nullable String memo;
  private TransactionPlan.Kind kind = TransactionPlan.Kind.TRANSACTION;
  private boolean paid = true;

  public TransactionSetup(
      TransactionManager transactions,
      Collection<? extends Participant<?>> participants,
      Timings timings) {
    this.transactions = transactions;
    this.participants = List.copyOf(participants);
    this.timings = timings;
    if (participants.isEmpty()) {
      throw new IllegalArgumentException("a transaction needs at least one participant");
    }
  }

  @Override
  public TransactionSetup id(String id) {
    this.id = requireNonNull(id, "id");
    return this;
  }

  /** Makes this the grant of a purchase. */
  TransactionSetup receipt(String receiptId) {
    this.kind = TransactionPlan.Kind.RECEIPT;
    return id(receiptId).paid(false);
  }

  @Override
  public TransactionSetup memo(String memo) {
    this.memo = memo.isEmpty() ? null : memo;
    return this;
  }

  @Override
  public TransactionSetup paid(boolean paid) {
    this.paid = paid;
    return this;
  }

  @Override
  public TransactionSetup timings(UnaryOperator<Timings> change) {
    this.timings = PerCallTimings.of(timings, change);
    return this;
  }

  @Override
  public CompletableFuture<Outcome> run(Consumer<Transaction> body) {
    requireNonNull(body, "body");
    CompletableFuture<Result<Boolean>> result =
        start(
            tx -> {
              body.accept(tx);
              return true;
            });
    return transactions.callbacks().deliver(result.thenApply(Result::outcome));
  }

  @Override
  public <R> CompletableFuture<Result<R>> call(Function<Transaction, R> body) {
    return transactions.callbacks().deliver(start(requireNonNull(body, "body")));
  }

  private <R> CompletableFuture<Result<R>> start(Function<Transaction, R> body) {
    transactions.callbacks().requireOutsideFunction("a transaction");
    List<ProfileHandle<?>> handles;
    List<MailboxHandle<?>> mailboxes = new ArrayList<>();
    try {
      handles = guard(mailboxes);
    } catch (AbortException refusal) {
      return completedFuture(transactions.refuse(refusal));
    }
    Map<Object, Participation<?>> parties = new LinkedHashMap<>();
    handles.forEach(handle -> parties.put(handle.identity(), handle.enlist()));
    return transactions.startForGame(
        new TransactionPlan<>(
            parties, id, kind, memo, paid, timings, body::apply, Futures::done, mailboxes, null));
  }

  private List<ProfileHandle<?>> guard(List<MailboxHandle<?>> mailboxes) {
    List<ProfileHandle<?>> handles = new ArrayList<>();
    Set<ProfileId> seen = new HashSet<>();
    for (Participant<?> participant : participants) {
      ProfileId profile = participant.id();
      if (participant instanceof MailboxHandle<?> mailbox
          && mailbox.transactions() == transactions) {
        if (mailboxes.contains(mailbox)) {
          throw new AbortException(
              AbortReason.SAME_PROFILE, profile, "its inbox was named twice", null);
        }
        mailboxes.add(mailbox);
        continue;
      }
      if (!(participant instanceof ProfileHandle<?> handle)
          || handle.transactions() != transactions) {
        throw new AbortException(
            AbortReason.DIFFERENT_ESCROW, profile, "it belongs to another Escrow", null);
      }
      if (!seen.add(profile)) {
        throw new AbortException(AbortReason.SAME_PROFILE, profile, "it was named twice", null);
      }
      handles.add(handle);
    }
    requireText(id, "id");
    requireText(memo, "memo");
    return handles;
  }

  private static void requireText(@Nullable String text, String what) {
    if (text != null && !Texts.isKey(text)) {
      throw new AbortException(AbortReason.INVALID_ID, null, Texts.notAKey(text, what), null);
    }
  }
}
