package dev.escrow.simulation;

import static java.util.Objects.requireNonNull;

import dev.escrow.AbortReason;
import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.Transaction;
import dev.escrow.TransactionBuilder;
import dev.escrow.error.OutcomeUnknownException;
import dev.escrow.simulation.Release.StoredLetter;
import dev.escrow.simulation.model.Change;
import dev.escrow.simulation.model.Goods;
import dev.escrow.simulation.model.Model;
import dev.escrow.simulation.model.Violation;
import dev.escrow.simulation.model.Wallet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One server's call for an {@link Offer}, with its sessions where it has them. */
final class Attempt {
  private final Fleet fleet;
  private final Node node;
  private final World world;
  private final Model model;
  private final Offer offer;
  private final Goods goods;
  private final Invocation call;
  private final long startedAt;
  private final long askedAt;
  private final List<Party> parties = new ArrayList<>();

  /** The sessions that shared handles reach, and their servers. */
  private final Map<Seat, Node> lenders = new LinkedHashMap<>();

  private @Nullable Body body;
  private boolean namesOwners;

  Attempt(Fleet fleet, Node node, Offer offer) {
    this.fleet = fleet;
    this.node = node;
    this.world = node.world;
    this.model = world.model;
    this.offer = offer;
    this.goods = node.release.knownPartOf(offer.goods());
    this.startedAt = world.nanos();
    this.askedAt = model.now();
    Change.Kind kind =
        offer.kind() == Offer.Kind.RECEIPT ? Change.Kind.RECEIPT : Change.Kind.TRANSACTION;
    boolean mints = offer.kind() == Offer.Kind.RECEIPT || offer.kind() == Offer.Kind.GIFT;
    this.call =
        new Invocation(
            node,
            model.begin(kind, offer.id(), Set.copyOf(offer.parties())),
            mints ? goods : Goods.NONE);
    offer.parties().forEach(id -> parties.add(join(id)));
  }

  private Party join(ProfileId id) {
    Seat seat = node.seatOf(id);
    boolean doomed = offer.kind() == Offer.Kind.DELETION && parties.isEmpty();
    if (seat != null && !doomed && !(world.mix.lends() && world.chance.percent(15))) {
      return new Party(id, seat.profile, seat, false);
    }
    for (Node holder : fleet.serving()) {
      Seat lent = holder.seatOf(id);
      if (lent != null) {
        lenders.put(lent, holder);
      }
    }
    boolean mustExist = world.chance.percent(world.mix.deletes() ? 25 : 5);
    return new Party(
        id, node.shared(id, mustExist, call.last(), owners -> naming(id, owners)), null, mustExist);
  }

  private void naming(ProfileId party, Set<String> owners) {
    namesOwners = true;
    if (offer.onlyReads(party)) {
      model.setOwnersOnly(call.last(), party, owners);
    } else {
      call.last().setOwners(party, owners);
    }
  }

  void start() {
    world.tally.count(Tally.Total.TRANSACTIONS);
    node.watch(() -> call + ", " + offer, send(), this::answered);
  }

  private CompletableFuture<Outcome> send() {
    ProfileId first = offer.parties().get(0);
    if (offer.kind() == Offer.Kind.GIFT) {
      return node.storeOf(first).send(first.key(), offer.id(), letterTo(first));
    }
    if (offer.kind() == Offer.Kind.RECEIPT) {
      return parties
          .get(0)
          .handle()
          .redeem(offer.id(), node.recorded(call, first, wallet -> wallet.plus(goods)));
    }
    List<Participant<?>> named = new ArrayList<>(parties.stream().map(Party::handle).toList());
    if (offer.kind() == Offer.Kind.INTERCEPTION) {
      named.add(node.inboxOf(requireNonNull(offer.recipient())));
    }
    TransactionBuilder atomic = node.escrow().atomic(named);
    return (offer.id() == null ? atomic : atomic.id(offer.id())).run(this::runBody);
  }

  private void runBody(Transaction tx) {
    body = new Body(node, offer, parties, call.run());
    body.run(tx, this::letterTo);
  }

  private StoredLetter letterTo(ProfileId recipient) {
    boolean heldByOlder =
        fleet.serving().stream()
            .anyMatch(it -> it.release.isOlderThan(node.release) && it.seatOf(recipient) != null);
    count(Tally.Path.MAIL_SENT_TO_OLDER_SERVER, heldByOlder);
    return node.release.toStored(model.send(call.last(), recipient, goods));
  }

  private void answered(Outcome outcome, @Nullable Throwable failure) {
    if (failure != null) {
      world.fail(Violation.Kind.UNEXPECTED_ERROR, call + " failed with " + failure);
    } else if (outcome instanceof Outcome.Pending pending) {
      world.tally.count(Tally.Answer.PENDING);
      node.watch(() -> "the resolution of " + call, pending.resolution(), this::resolved);
      parties.stream().map(Party::seat).filter(Objects::nonNull).forEach(Seat::keepPlaying);
    } else {
      world.tally.count(
          outcome instanceof Outcome.Aborted aborted
              ? aborted.reason()
              : outcome instanceof Outcome.Committed
                  ? Tally.Answer.COMMITTED
                  : Tally.Answer.DUPLICATE);
      ended(outcome);
    }
  }

  private void resolved(Outcome outcome, @Nullable Throwable failure) {
    if (failure == null) {
      world.tally.count(
          outcome.applied() ? Tally.Path.PENDING_THEN_COMMITTED : Tally.Path.PENDING_THEN_ABORTED);
      ended(outcome);
    } else if (!(failure instanceof OutcomeUnknownException)) {
      world.fail(Violation.Kind.UNEXPECTED_ERROR, call + " was resolved with " + failure);
    }
  }

  private void ended(Outcome outcome) {
    model.ended(call.last(), outcome);
    if (outcome instanceof Outcome.Aborted aborted) {
      aborted(aborted);
    } else if (outcome instanceof Outcome.Committed && body != null) {
      body.committed();
      count(Tally.Path.OWNERS_CHANGED, namesOwners);
      count(Tally.Path.HANDLER_TRADED, node.isStateless() && parties.size() > 1);
      lenders.forEach(this::countLoan);
    }
  }

  private void aborted(Outcome.Aborted aborted) {
    aborted.cause().ifPresent(node::requireExplained);
    AbortReason reason = aborted.reason();
    if (reason == AbortReason.NOT_FOUND) {
      model.observed(aborted.profile().orElseThrow(), askedAt, Wallet.TEMPLATE);
    }
    count(Tally.Path.TRANSACTION_SHED, aborted.message().contains("overloaded"));
    if (body == null) {
      return;
    }
    boolean refused = reason == AbortReason.DECLINED || reason == AbortReason.BODY_FAILED;
    if (refused && node.wasOptimisticSince(startedAt)) {
      world.tally.count(Tally.Path.OPTIMISTIC_REFUSAL);
      if (call.last().readHalfOfAChange()) {
        world.fail(Violation.Kind.TORN_READ, call + " was " + reason);
      }
    }
    // Either of these reasons, once the body has run, means that drafts may have been written.
    boolean lockLost = reason == AbortReason.LOCK_LOST;
    boolean prepared = lockLost || reason == AbortReason.ID_IN_USE;
    count(Tally.Path.STALE_PARTICIPANT_REFUSED, lockLost && call.last().readReplacedValue());
    count(Tally.Path.FIRST_TRANSACTION_ABORTED, prepared && body.readsTemplate());
    count(Tally.Path.OWNERS_KEPT_BY_ABORT, lockLost && namesOwners);
  }

  private void countLoan(Seat lent, Node holder) {
    if (!holder.server.isKilled() && lent.profile.state() != Profile.State.ENDED) {
      world.tally.count(
          holder == node
              ? Tally.Path.OWN_SESSION_JOINED
              : node.isStateless() ? Tally.Path.REMOTE_TRADE_BY_HANDLER : Tally.Path.REMOTE_TRADE);
    }
  }

  private void count(Tally.Path path, boolean reached) {
    world.tally.count(path, reached ? 1 : 0);
  }
}
