package dev.escrow.simulation;

import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.ProfileId;
import dev.escrow.Transaction;
import dev.escrow.TransactionBuilder;
import dev.escrow.error.OutcomeUnknownException;
import dev.escrow.simulation.model.Change;
import dev.escrow.simulation.model.Goods;
import dev.escrow.simulation.model.Model;
import dev.escrow.simulation.model.Violation;
import dev.escrow.simulation.model.Wallet;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One server's call for an {@link Offer}, with its sessions where it has them. */
final class Attempt {
  private final Node node;
  private final World world;
  private final Model model;
  private final Offer offer;
  private final Change change;
  private final List<@Nullable Seat> seats = new ArrayList<>();
  private final List<Participant<Wallet>> participants = new ArrayList<>();
  private final List<Wallet> drafts = new ArrayList<>();
  private boolean bodyRan;

  Attempt(Node node, Offer offer) {
    this.node = node;
    this.world = node.world;
    this.model = world.model;
    this.offer = offer;
    this.change =
        model.begin(
            offer.kind() == Offer.Kind.RECEIPT ? Change.Kind.RECEIPT : Change.Kind.TRANSACTION,
            offer.id(),
            Set.copyOf(offer.parties()));
    for (ProfileId party : offer.parties()) {
      Seat seat = node.seatOf(party);
      seats.add(seat);
      participants.add(seat != null ? seat.profile : node.storeOf(party).shared(party.key()));
    }
  }

  void start() {
    world.tally.count(Tally.Total.TRANSACTIONS);
    node.watch(() -> change + ", " + offer, call(), this::answered);
  }

  private CompletableFuture<Outcome> call() {
    ProfileId first = offer.parties().get(0);
    if (offer.kind() == Offer.Kind.GIFT) {
      change.mint(offer.goods());
      return node.storeOf(first)
          .send(first.key(), offer.id(), model.send(change, first, offer.goods()));
    }
    if (offer.kind() == Offer.Kind.RECEIPT) {
      change.mint(offer.goods());
      return participants
          .get(0)
          .redeem(offer.id(), node.recorded(change, first, wallet -> wallet.plus(offer.goods())));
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
      }
    }
    node.note(() -> change + " reads " + drafts);
    int traders = participants.size() - offer.witnesses();
    for (int i = 0; i < traders; i++) {
      Goods goods = i == 0 ? offer.goods() : Goods.coins(1);
      if (!drafts.get(i).has(goods)) {
        tx.abort("too poor");
      }
      drafts.set(i, drafts.get(i).minus(goods));
      ProfileId recipient = offer.recipient();
      if (i == 0 && recipient != null) {
        tx.send(node.storeOf(recipient), recipient.key(), model.send(change, recipient, goods));
      } else {
        drafts.set((i + 1) % traders, drafts.get((i + 1) % traders).plus(goods));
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
    } else if (outcome instanceof Outcome.Committed) {
      for (int i = 0; i < drafts.size(); i++) {
        if (seats.get(i) != null) {
          seats.get(i).timeline.holds(drafts.get(i));
        }
      }
    }
  }
}
