package dev.escrow.simulation;

import dev.escrow.LoadOptions;
import dev.escrow.ProfileId;
import dev.escrow.ProfileView;
import dev.escrow.error.OutcomeUnknownException;
import dev.escrow.simulation.Release.StoredWallet;
import dev.escrow.simulation.model.Change;
import dev.escrow.simulation.model.Goods;
import dev.escrow.simulation.model.Wallet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** What the game does. Each seed leaves some actions out, and does others far more often. */
final class Workload {
  /** An action, with its usual share of the work. */
  enum Action {
    LOAD(10),
    CANCELLED_LOAD(1),
    UPDATE(14),
    INVALID_UPDATE(1),
    RESIZE(6),
    SAVE(6),
    RELEASE(3),
    SHARED_UPDATE(6),
    VIEW(8),
    TRADE(16),
    TRADE_ALONE(4),
    TRADE_BY_MAIL(4),
    GIFT(2),
    RECEIPT(3),
    CLAIM(2),
    INTERCEPT(2),
    DELETE(0),
    RETRY(8),
    LOOK_UP(1),
    RESTART(1),
    DEPLOY(0);

    private final int share;

    Action(int share) {
      this.share = share;
    }
  }

  private final World world;
  private final Chance chance;
  private final Fleet fleet;
  private final Market market;
  private final List<Action> menu = new ArrayList<>();

  Workload(World world, Fleet fleet) {
    this.world = world;
    this.chance = world.chance;
    this.fleet = fleet;
    this.market = new Market(world, fleet);
    for (Action action : Action.values()) {
      boolean needed = action == Action.LOAD || action == Action.TRADE;
      int times = chance.pick(List.of(needed ? 1 : 0, 1, 1, 3));
      menu.addAll(Collections.nCopies(action.share * times, action));
    }
    if (world.mix.deletes()) {
      menu.addAll(Collections.nCopies(menu.size() / chance.pick(List.of(5, 15)), Action.DELETE));
    }
    if (world.mix.deploys()) {
      menu.addAll(Collections.nCopies(2, Action.DEPLOY));
      menu.addAll(Collections.nCopies(4, Action.GIFT));
    }
  }

  /** From now on, old ids are retried while their records are being pruned. */
  void nextWeek() {
    menu.addAll(Collections.nCopies(menu.size() / 3, Action.RETRY));
  }

  /** Does one thing on some server, or a burst of things that race. */
  void step() {
    fleet.replenish();
    Node node = chance.pick(fleet.serving());
    for (int left = chance.percent(20) ? chance.between(2, 4) : 1; left > 0; left--) {
      Node actor = chance.percent(70) ? node : chance.pick(fleet.serving());
      Action action = pickFor(actor);
      actor.thaw();
      actor.server.scheduler().schedule(chance.millis(1, 30), () -> perform(actor, action));
    }
  }

  /** Has some server send a gift, if the profile takes mail. */
  void mailTo(ProfileId recipient) {
    if (world.mix.players().contains(recipient) && !fleet.serving().isEmpty()) {
      market.gift(chance.pick(fleet.serving()), recipient);
    }
  }

  /** A stateless server has no sessions, so it updates shared profiles instead. */
  private Action pickFor(Node node) {
    Action action = chance.pick(menu);
    if (!node.isStateless()) {
      return action;
    }
    return switch (action) {
      case UPDATE, RESIZE -> Action.SHARED_UPDATE;
      case LOAD, CANCELLED_LOAD -> Action.TRADE;
      default -> action;
    };
  }

  private void perform(Node node, Action action) {
    world.tally.count(action);
    switch (action) {
      case LOAD -> load(node);
      case CANCELLED_LOAD -> {
        CompletableFuture<?> load = load(node);
        node.server.scheduler().schedule(chance.millis(1, 100), () -> load.cancel(false));
      }
      case UPDATE -> inSession(node, seat -> seat.update(market.mint(), UnaryOperator.identity()));
      case INVALID_UPDATE -> inSession(node, Seat::overdraw);
      case RESIZE -> inSession(node, seat -> seat.update(Goods.NONE, resize()));
      case SAVE -> inSession(node, Seat::save);
      case RELEASE -> inSession(node, Seat::release);
      case SHARED_UPDATE ->
          updateShared(
              node,
              chance.pick(
                  chance.percent(world.mix.percentOnBanks())
                      ? world.mix.banks()
                      : world.mix.players()),
              market.mint(),
              chance.percent(25) ? resize() : UnaryOperator.identity());
      case VIEW -> view(node, chance.pick(world.mix.profiles()), value -> {});
      case TRADE -> market.trade(node, false);
      case TRADE_ALONE -> market.tradeAlone(node);
      case TRADE_BY_MAIL -> market.trade(node, true);
      case GIFT -> market.gift(node, chance.pick(world.mix.players()));
      case RECEIPT -> market.redeem(node);
      case CLAIM -> claim(node, chance.pick(world.mix.players()));
      case INTERCEPT -> market.intercept(node);
      case DELETE -> market.delete(node);
      case RETRY -> market.retry(node);
      case LOOK_UP -> market.lookUp(node);
      case RESTART -> restart(node);
      case DEPLOY -> {
        fleet.deploy();
        restart(node);
      }
    }
  }

  static void view(Node node, ProfileId id, Consumer<Wallet> onSeen) {
    long askedAt = node.world.model.now();
    node.watch(
        () -> "view " + id,
        node.storeOf(id).view(id.key()),
        (view, failure) -> {
          if (failure == null) {
            Wallet seen = view.map(ProfileView::value).map(node::toModel).orElse(Wallet.TEMPLATE);
            node.world.model.observed(id, askedAt, seen);
            view.ifPresent(stored -> node.world.model.foundStored(id, seen, stored.owners()));
            onSeen.accept(seen);
          }
        });
  }

  static CompletableFuture<?> updateShared(
      Node node, ProfileId id, Goods offered, UnaryOperator<Wallet> edit) {
    Goods minted = node.release.knownPartOf(offered);
    Change change = node.world.model.begin(Change.Kind.SHARED_UPDATE);

    Invocation call = new Invocation(node, change, minted);
    CompletableFuture<StoredWallet> update =
        node.shared(id, false, change, owners -> change.setOwners(id, owners))
            .updateAndSave(node.recorded(call, id, wallet -> edit.apply(wallet.plus(minted))));
    node.watch(
        () -> call + " on " + id,
        update,
        (saved, failure) -> {
          if (failure == null) {
            node.world.tally.count(Tally.Path.HANDLER_UPDATED, node.isStateless() ? 1 : 0);
            node.world.model.apply(call.last());
          } else if (!(failure instanceof OutcomeUnknownException)) {
            node.world.model.deny(call.last(), "refused");
          }
        });
    return update;
  }

  private void claim(Node node, ProfileId id) {
    Seat seat = node.seatOf(id);
    boolean takesAll = !world.refusingMail && !world.mix.deploys();
    long askedAt = world.model.now();
    node.watch(
        () -> "claim the mail of " + id,
        seat != null ? seat.profile.claimMail() : node.storeOf(id).shared(id.key()).claimMail(),
        (claimed, failure) -> {
          if (failure == null && takesAll) {
            world.tally.count(Tally.Path.MAIL_CLAIMED_ON_DEMAND);
            world.model.claimedAll(id, askedAt);
          }
        });
  }

  private CompletableFuture<?> load(Node node) {
    LoadOptions options = LoadOptions.defaults();
    return Seat.load(
        node,
        chance.pick(world.mix.players()),
        chance.percent(10) ? options.withoutAskingHolder() : options);
  }

  private void inSession(Node node, Consumer<Seat> action) {
    if (!node.seats.isEmpty()) {
      action.accept(chance.pick(node.seats));
    }
  }

  private UnaryOperator<Wallet> resize() {
    String ballast = Ballast.draw(chance, world.mix.ballast());
    return wallet -> wallet.withBallast(ballast);
  }

  private void restart(Node node) {
    if (!node.closing) {
      fleet.close(node);
    }
  }
}
