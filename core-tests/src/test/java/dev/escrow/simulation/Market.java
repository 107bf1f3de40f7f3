package dev.escrow.simulation;

import dev.escrow.Outcome;
import dev.escrow.ProfileId;
import dev.escrow.simulation.model.Goods;
import dev.escrow.simulation.model.Wallet;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes up offers, and retries them as a careless game would: anywhere, and however they ended. */
final class Market {
  private static final int RECENT = 3;

  private final World world;
  private final Fleet fleet;
  private final Chance chance;
  private final int percentWithId;
  private final List<Offer> withIds = new ArrayList<>();
  private int lastItem;

  Market(World world, Fleet fleet) {
    this.fleet = fleet;
    this.world = world;
    this.chance = world.chance;
    this.percentWithId = chance.pick(List.of(20, 70, 100));
  }

  /** Coins, and perhaps gems and an item that has never existed. */
  Goods mint() {
    return new Goods(
        chance.between(1, 9),
        chance.between(0, 2),
        chance.percent(50) ? List.of(++lastItem) : List.of());
  }

  void trade(Node node, boolean byMail) {
    List<ProfileId> parties = parties(node, chance.between(byMail ? 1 : 2, byMail ? 2 : 4));
    Seat giver = node.seatOf(parties.get(0));
    Wallet known = giver == null ? Wallet.TEMPLATE : node.toModel(giver.profile.get());
    List<Integer> owned = known.items();
    List<Integer> items =
        owned.isEmpty() || chance.percent(40) ? List.of() : List.of(chance.pick(owned));
    Offer.Kind flawed = chance.percent(50) ? Offer.Kind.BUGGY_TRADE : Offer.Kind.INVALID_TRADE;
    attempt(
        node,
        new Offer(
            chance.percent(4) ? flawed : Offer.Kind.TRADE,
            someId(),
            parties,
            chance.percent(25) ? chance.between(0, parties.size()) : 0,
            new Goods(chance.between(1, 30), Math.min(known.gems(), 1), items),
            byMail ? chance.pick(world.mix.players()) : null));
  }

  /** One profile and no id: its own write is then the commit. */
  void tradeAlone(Node node) {
    List<ProfileId> parties = parties(node, chance.between(1, 2));
    attempt(node, new Offer(Offer.Kind.TRADE, null, parties, parties.size() - 1, Goods.NONE, null));
  }

  /** Deletes a profile, whose goods go to the second party if there is one. */
  void delete(Node node) {
    List<ProfileId> parties = parties(node, chance.between(1, 2));
    attempt(node, new Offer(Offer.Kind.DELETION, someId(), parties, 0, Goods.NONE, null));
  }

  /** Takes a letter from some player's inbox, as a game does that returns expired mail. */
  void intercept(Node node) {
    ProfileId addressee = chance.pick(world.mix.players());
    attempt(
        node,
        new Offer(Offer.Kind.INTERCEPTION, someId(), parties(node, 1), 0, Goods.NONE, addressee));
  }

  void redeem(Node node) {
    attempt(node, new Offer(Offer.Kind.RECEIPT, newId(), parties(node, 1), 0, mint(), null));
  }

  void gift(Node node, ProfileId recipient) {
    attempt(node, new Offer(Offer.Kind.GIFT, newId(), List.of(recipient), 0, mint(), null));
  }

  /** Repeats an id, now and then with other participants. */
  void retry(Node node) {
    if (!withIds.isEmpty()) {
      Offer offer = earlier();
      boolean others = offer.kind() != Offer.Kind.GIFT && chance.percent(20);
      new Attempt(fleet, node, others ? offer.withParties(otherParties(node, offer)) : offer)
          .start();
    }
  }

  void lookUp(Node node) {
    Offer offer = withIds.isEmpty() ? null : earlier();
    if (offer == null || offer.kind() == Offer.Kind.RECEIPT) {
      return;
    }
    long askedAt = world.model.now();
    node.watch(
        () -> "outcome of '" + offer.id() + "'",
        node.escrow().outcome(offer.id()),
        (found, failure) -> {
          if (failure == null && !(found.orElse(null) instanceof Outcome.Pending)) {
            world.model.lookedUp(offer.id(), askedAt, found.isPresent());
          }
        });
  }

  private List<ProfileId> otherParties(Node node, Offer offer) {
    return chance.percent(25) ? List.of(Mix.NEWCOMER) : parties(node, offer.parties().size());
  }

  private void attempt(Node node, Offer offer) {
    if (offer.id() != null) {
      withIds.add(offer);
    }
    new Attempt(fleet, node, offer).start();
  }

  private List<Seat> allSeats() {
    return fleet.serving().stream().flatMap(node -> node.seats.stream()).toList();
  }

  private Offer earlier() {
    int from = chance.percent(50) ? Math.max(0, withIds.size() - RECENT) : 0;
    return chance.pick(withIds.subList(from, withIds.size()));
  }

  private @Nullable String someId() {
    return chance.percent(percentWithId) ? newId() : null;
  }

  private String newId() {
    return "offer-" + withIds.size();
  }

  /** Up to this many profiles, mostly ones that this server can lock. */
  private List<ProfileId> parties(Node node, int count) {
    Set<ProfileId> parties = new LinkedHashSet<>();
    for (int tries = 0; parties.size() < count && tries < 2 * count; tries++) {
      List<Seat> seats = world.mix.lends() && chance.percent(35) ? allSeats() : node.seats;
      if (!seats.isEmpty() && chance.percent(65)) {
        parties.add(chance.pick(seats).id());
      } else if (chance.percent(4)) {
        parties.add(Mix.NEWCOMER);
      } else {
        parties.add(
            chance.pick(
                chance.percent(world.mix.percentOnBanks())
                    ? world.mix.banks()
                    : world.mix.players()));
      }
    }
    return List.copyOf(parties);
  }
}
