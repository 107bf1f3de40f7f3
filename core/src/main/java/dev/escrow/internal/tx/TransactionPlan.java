package dev.escrow.internal.tx;

import dev.escrow.Mailbox;
import dev.escrow.ProfileId;
import dev.escrow.Timings;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Restoration;
import dev.escrow.internal.profile.Participation;
import dev.escrow.internal.runtime.Futures;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A transaction that has passed its guards.
 *
 * @param parties the named participants, by identity; an inbox's is its address
 * @param id the caller's id, if there is one
 * @param paid whether the policy applies
 * @param onLocked reads whatever else the body needs, once the parties cannot change
 * @param mailboxes the inboxes that the body may read
 * @param restoration what the ledger says of a restore
 */
public record TransactionPlan<R>(
    Map<Object, Participation<?>> parties,
    @Nullable String id,
    Kind kind,
    @Nullable String memo,
    boolean paid,
    Timings timings,
    Function<Workspace, R> body,
    Supplier<CompletableFuture<Void>> onLocked,
    List<MailboxHandle<?>> mailboxes,
    @Nullable Restoration restoration) {
  /** A transaction that reads no inbox, and is no restore. */
  public TransactionPlan(
      Map<Object, Participation<?>> parties,
      @Nullable String id,
      Kind kind,
      @Nullable String memo,
      boolean paid,
      Timings timings,
      Function<Workspace, R> body) {
    this(parties, id, kind, memo, paid, timings, body, Futures::done, List.of(), null);
  }

  /** What starts a transaction. */
  public enum Kind {
    TRANSACTION,
    /** Escrow's own work: a batch of updates, or a claim of mail. */
    INTERNAL,
    /** The grant of a purchase, whose id is a receipt's. */
    RECEIPT,
    /** The inverse of a transaction, whose id is that transaction's winning attempt. */
    UNDO,
    /** An operator's import. */
    IMPORT
  }

  /** A transaction that Escrow starts for its own ends: it has no id, and is no trade. */
  public static <R> TransactionPlan<R> internal(
      Map<Object, Participation<?>> parties,
      @Nullable String memo,
      Timings timings,
      Function<Workspace, R> body) {
    return new TransactionPlan<>(parties, null, Kind.INTERNAL, memo, false, timings, body);
  }

  List<ProfileId> profiles() {
    return Stream.concat(
            parties.values().stream().map(party -> party.address().id()),
            mailboxes.stream().map(Mailbox::id))
        .toList();
  }

  Set<Address> named() {
    return parties.values().stream().map(Participation::address).collect(Collectors.toSet());
  }
}
