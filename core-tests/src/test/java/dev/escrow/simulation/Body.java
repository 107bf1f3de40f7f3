package dev.escrow.simulation;

import static java.util.Objects.requireNonNull;

import dev.escrow.Mailbox;
import dev.escrow.ProfileId;
import dev.escrow.Transaction;
import dev.escrow.simulation.Release.StoredLetter;
import dev.escrow.simulation.model.Change;
import dev.escrow.simulation.model.Goods;
import dev.escrow.simulation.model.Letter;
import dev.escrow.simulation.model.Model;
import dev.escrow.simulation.model.Wallet;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** One run of a transaction's body, which tells the model all that it reads and makes. */
final class Body {
  private final Node node;
  private final World world;
  private final Model model;
  private final Offer offer;
  private final List<Party> parties;
  private final Change change;
  private final List<Wallet> drafts = new ArrayList<>();

  /** What the run will have shown if it commits. */
  private final Set<Tally.Path> paths = EnumSet.noneOf(Tally.Path.class);

  private boolean readsTemplate;

  Body(Node node, Offer offer, List<Party> parties, Change change) {
    this.node = node;
    this.world = node.world;
    this.model = world.model;
    this.offer = offer;
    this.parties = parties;
    this.change = change;
  }

  void run(Transaction tx, Function<ProfileId, StoredLetter> letterTo) {
    parties.forEach(party -> read(tx, party));
    node.note(() -> change + " reads " + drafts);
    switch (offer.kind()) {
      case DELETION -> delete(tx);
      case INTERCEPTION -> intercept(tx);
      default -> trade(tx, letterTo);
    }
    node.note(() -> change + " makes " + drafts);
    if (offer.kind() == Offer.Kind.BUGGY_TRADE) {
      throw new Node.GameBug();
    }
  }

  /** Whether a shared participant had no value of its own yet. */
  boolean readsTemplate() {
    return readsTemplate;
  }

  void committed() {
    paths.forEach(world.tally::count);
    for (int i = 0; i < drafts.size(); i++) {
      Seat seat = parties.get(i).seat();
      if (seat != null) {
        seat.timeline.holds(drafts.get(i));
      }
    }
  }

  private void read(Transaction tx, Party party) {
    Wallet value = node.toModel(tx.get(party.handle()));
    drafts.add(value);
    model.read(change, party.id(), value);
    if (party.seat() != null) {
      party.seat().timeline.shows(value);
      return;
    }
    model.exists(party.id(), value, party.mustExist() || tx.exists(party.handle()));
    readsTemplate |= value.stamp() == 0;
  }

  private void trade(Transaction tx, Function<ProfileId, StoredLetter> letterTo) {
    int traders = parties.size() - offer.witnesses();
    for (int i = 0; i < traders; i++) {
      Goods given = i == 0 ? node.release.knownPartOf(offer.goods()) : Goods.coins(1);
      if (!drafts.get(i).has(given)) {
        tx.abort("too poor");
      }
      drafts.set(i, drafts.get(i).minus(given));
      ProfileId recipient = offer.recipient();
      if (i == 0 && recipient != null) {
        tx.send(node.handleOn(recipient, world.chance.percent(20)), letterTo.apply(recipient));
      } else {
        drafts.set((i + 1) % traders, drafts.get((i + 1) % traders).plus(given));
      }
    }
    for (int i = 0; i < traders; i++) {
      set(tx, i, dressed(i, traders));
    }
  }

  private void delete(Transaction tx) {
    Party doomed = parties.get(0);
    if (!tx.exists(doomed.handle())) {
      tx.abort("it is gone");
    }
    Goods estate = drafts.get(0).goods();
    model.delete(change, doomed.id(), drafts.get(0));
    tx.delete(doomed.handle());
    paths.add(Tally.Path.DELETED);
    change.burn(estate);
    if (parties.size() > 1) {
      // An old release cannot pass gems on, so the books balance only if it never deletes any.
      change.mint(estate);
      set(tx, 1, drafts.get(1).plus(node.release.knownPartOf(estate)));
    }
  }

  private void intercept(Transaction tx) {
    Mailbox<StoredLetter> inbox = node.inboxOf(requireNonNull(offer.recipient()));
    List<StoredLetter> waiting = tx.get(inbox);
    if (waiting.isEmpty()) {
      tx.abort("no mail");
    }
    List<Letter> taken =
        tx.take(inbox, world.chance.pick(waiting)::equals).stream()
            .map(StoredLetter::toModel)
            .toList();
    Wallet draft = drafts.get(0);
    for (Letter letter : taken) {
      model.take(change, letter);
      draft = draft.plus(letter.goods());
    }
    paths.add(Tally.Path.MAIL_INTERCEPTED);
    set(tx, 0, draft);
  }

  private void set(Transaction tx, int index, Wallet made) {
    Party party = parties.get(index);
    if (made.stamp() == 0 && model.wasDeleted(party.id())) {
      paths.add(Tally.Path.RECREATED);
    }
    drafts.set(index, model.write(change, party.id(), made));
    tx.set(party.handle(), node.toStored(drafts.get(index)));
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
}
