package dev.escrow.simulation;

import dev.escrow.AbortReason;
import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.ProfileId;
import dev.escrow.Transaction;
import dev.escrow.TransactionBuilder;
import dev.escrow.error.OutcomeUnknownException;
import dev.escrow.simulation.Release.StoredLetter;
import dev.escrow.simulation.Release.StoredWallet;
import dev.escrow.simulation.model.Change;
import dev.escrow.simulation.model.Goods;
import dev.escrow.simulation.model.Model;
import dev.escrow.simulation.model.Violation;
import dev.escrow.simulation.model.Wallet;
import java.util.ArrayList;
import java.util.List;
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
  private final Change change;
  private final List<@Nullable Seat> seats = new ArrayList<>();
  private final List<Participant<StoredWallet>> participants = new ArrayList<>();
  private final List<Wallet> drafts = new ArrayList<>();
  private boolean bodyRan;
  private boolean namesOwners;
  private boolean readsTemplate;

  Attempt(Fleet fleet, Node node, Offer offer) {
    this.fleet = fleet;
    this.node = node;
    this.world = node.world;
    this.model = world.model;
    this.offer = offer;
    this.goods = node.release.knownPartOf(offer.goods());
    this.change =
        model.begin(
            offer.kind() == Offer.Kind.RECEIPT ? Change.Kind.RECEIPT : Change.Kind.TRANSACTION,
            offer.id(),
            Set.copyOf(offer.parties()));
    for (ProfileId party : offer.parties()) {
      Seat seat = node.seatOf(party);
      seats.add(seat);
      participants.add(
          seat != null
              ? seat.profile
              : node.shared(party, change, owners -> naming(party, owners)));
    }
  }

  private void naming(ProfileId party, Set<String> owners) {
    namesOwners = true;
    if (offer.onlyReads(party)) {
      model.setOwnersOnly(change, party, owners);
    } else {
      change.setOwners(party, owners);
    }
  }

  void start() {
    world.tally.count(Tally.Total.TRANSACTIONS);
    node.watch(() -> change + ", " + offer, call(), this::answered);
  }

  private CompletableFuture<Outcome> call() {
    ProfileId first = offer.parties().get(0);
    if (offer.kind() == Offer.Kind.GIFT) {
      change.mint(goods);
      return node.storeOf(first).send(first.key(), offer.id(), letterTo(first));
    }
    if (offer.kind() == Offer.Kind.RECEIPT) {
      change.mint(goods);
      return participants
          .get(0)
          .redeem(offer.id(), node.recorded(change, first, wallet -> wallet.plus(goods)));
    }
    TransactionBuilder atomic = node.escrow().atomic(participants);
    return (offer.id() == null ? atomic : atomic.id(offer.id())).run(this::trade);
  }

  private void trade(Transaction tx) {
    if (bodyRan) {
      world.fail(Violation.Kind.FALSE_ANSWER, "the body of " + change + " ran twice");
    }
    bodyRan = true;
    for (int i = 0; i < participants.size(); i++) {
      drafts.add(node.toModel(tx.get(participants.get(i))));
      model.read(change, offer.parties().get(i), drafts.get(i));
      if (seats.get(i) != null) {
        seats.get(i).timeline.shows(drafts.get(i));
      } else if (drafts.get(i).stamp() == 0) {
        readsTemplate = true;
      }
    }
    node.note(() -> change + " reads " + drafts);
    int traders = participants.size() - offer.witnesses();
    for (int i = 0; i < traders; i++) {
      Goods given = i == 0 ? goods : Goods.coins(1);
      if (!drafts.get(i).has(given)) {
        tx.abort("too poor");
      }
      drafts.set(i, drafts.get(i).minus(given));
      ProfileId recipient = offer.recipient();
      if (i == 0 && recipient != null) {
        tx.send(node.storeOf(recipient), recipient.key(), letterTo(recipient));
      } else {
        drafts.set((i + 1) % traders, drafts.get((i + 1) % traders).plus(given));
      }
    }
    for (int i = 0; i < traders; i++) {
      drafts.set(i, model.write(change, offer.parties().get(i), dressed(i, traders)));
      tx.set(participants.get(i), node.toStored(drafts.get(i)));
    }
    node.note(() -> change + " makes " + drafts);
    if (offer.kind() == Offer.Kind.BUGGY_TRADE) {
      throw new Node.GameBug();
    }
  }

  private StoredLetter letterTo(ProfileId recipient) {
    boolean heldByOlder =
        fleet.serving().stream()
            .anyMatch(it -> it.release.isOlderThan(node.release) && it.seatOf(recipient) != null);
    count(Tally.Path.MAIL_SENT_TO_OLDER_SERVER, heldByOlder);
    return node.release.toStored(model.send(change, recipient, goods));
  }

  private Wallet dressed(int trader, int traders) {
    Wallet draft = drafts.get(trader);
    if (offer.kind() == Offer.Kind.INVALID_TRADE && trader == traders - 1) {
      return draft.withCoins(-1);
    }
    return world.mix.ballast() > 0 && world.chance.percent(15)
        ? draft.withBallast(Ballast.draw(world.chance, world.mix.ballast()))
        : draft;
  }

  private void answered(Outcome outcome, @Nullable Throwable failure) {
    if (failure != null) {
      world.fail(Violation.Kind.UNEXPECTED_ERROR, change + " failed with " + failure);
    } else if (outcome instanceof Outcome.Pending pending) {
      world.tally.count(Tally.Answer.PENDING);
      node.watch(() -> "the resolution of " + change, pending.resolution(), this::resolved);
      seats.stream().filter(Objects::nonNull).forEach(Seat::keepPlaying);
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
      world.fail(Violation.Kind.UNEXPECTED_ERROR, change + " was resolved with " + failure);
    }
  }

  private void ended(Outcome outcome) {
    model.ended(change, outcome);
    if (outcome instanceof Outcome.Aborted aborted) {
      aborted.cause().ifPresent(node::requireExplained);
      // Either of these reasons, once the body has run, means that drafts may have been written.
      boolean lockLost = bodyRan && aborted.reason() == AbortReason.LOCK_LOST;
      boolean prepared = lockLost || (bodyRan && aborted.reason() == AbortReason.ID_IN_USE);
      count(Tally.Path.STALE_PARTICIPANT_REFUSED, lockLost && change.readReplacedValue());
      count(Tally.Path.FIRST_TRANSACTION_ABORTED, prepared && readsTemplate);
      count(Tally.Path.OWNERS_KEPT_BY_ABORT, lockLost && namesOwners);
      count(Tally.Path.TRANSACTION_SHED, aborted.message().contains("overloaded"));
    } else if (outcome instanceof Outcome.Committed) {
      count(Tally.Path.OWNERS_CHANGED, namesOwners);
      for (int i = 0; i < drafts.size(); i++) {
        if (seats.get(i) != null) {
          seats.get(i).timeline.holds(drafts.get(i));
        }
      }
    }
  }

  private void count(Tally.Path path, boolean reached) {
    world.tally.count(path, reached ? 1 : 0);
  }
}
