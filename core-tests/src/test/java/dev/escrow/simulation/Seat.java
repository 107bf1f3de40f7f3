package dev.escrow.simulation;

import dev.escrow.EndReason;
import dev.escrow.LoadOptions;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.error.InvalidDataException;
import dev.escrow.simulation.Release.StoredWallet;
import dev.escrow.simulation.model.Change;
import dev.escrow.simulation.model.Goods;
import dev.escrow.simulation.model.Timeline;
import dev.escrow.simulation.model.Violation;
import dev.escrow.simulation.model.Wallet;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** The game's side of one session. It tells the model each promise that the session makes. */
final class Seat {
  final Profile<StoredWallet> profile;
  final Timeline timeline;

  private final Node node;

  private Seat(Node node, Profile<StoredWallet> profile, Wallet loaded) {
    this.node = node;
    this.profile = profile;
    this.timeline = new Timeline(node.world.model, loaded);
  }

  /** Starts a load, whose session becomes one of the node's seats. */
  static CompletableFuture<?> load(Node node, ProfileId id, LoadOptions options) {
    node.world.model.mayStoreTemplate(id);
    long askedAt = node.world.model.now();
    CompletableFuture<Profile<StoredWallet>> load = node.storeOf(id).load(id.key(), options);
    node.watch(
        () -> "load " + id,
        load.exceptionallyCompose(
            failure -> load.isCancelled() ? CompletableFuture.completedFuture(null) : load),
        (profile, failure) -> {
          if (profile != null) {
            Wallet loaded = node.toModel(profile.get());
            node.note(() -> id + " has " + loaded);
            node.world.model.observed(id, askedAt, loaded);
            node.world.model.foundStored(id, loaded, profile.owners());
            Seat seat = new Seat(node, profile, loaded);
            node.seats.add(seat);
            profile.ended().thenAccept(seat::ended);
          }
        });
    return load;
  }

  ProfileId id() {
    return profile.id();
  }

  void update(Goods offered, UnaryOperator<Wallet> edit) {
    Goods minted = node.release.knownPartOf(offered);
    Change change = timeline.update();

    boolean blocked = profile.state() == Profile.State.BLOCKED;
    UnaryOperator<StoredWallet> recorded =
        node.recorded(
            new Invocation(node, change, minted), id(), it -> edit.apply(it.plus(minted)));
    submit(
        change,
        before -> {
          node.world.tally.count(Tally.Path.UPDATE_WAITED_FOR_PENDING, blocked ? 1 : 0);
          timeline.runs(change);
          timeline.shows(node.toModel(before));
          StoredWallet after = recorded.apply(before);
          timeline.holds(node.toModel(after));
          return after;
        });
  }

  /** Sends a few updates at once, as a player does who knows nothing of a trade in doubt. */
  void keepPlaying() {
    for (int left = node.world.chance.between(0, 3); left > 0; left--) {
      update(Goods.coins(1), UnaryOperator.identity());
    }
  }

  /** An update that the validator must refuse. */
  void overdraw() {
    Change change = node.world.model.begin(Change.Kind.UPDATE);
    node.world.model.deny(change, "invalid");
    submit(
        change,
        node.recorded(
            new Invocation(node, change, Goods.NONE), id(), wallet -> wallet.withCoins(-1)));
  }

  void save() {
    int earlier = timeline.updates();
    node.watch(
        () -> "save " + id(),
        profile.save(),
        (saved, failure) -> {
          if (failure == null) {
            timeline.saved(earlier);
          }
        });
  }

  void release() {
    node.watch(
        () -> "release " + id(),
        profile.release(),
        (released, failure) -> {
          if (failure == null) {
            allSaved();
          }
        });
  }

  /** Plays the closing listener, which may have a last word. */
  void closing(Profile<StoredWallet> ending) {
    if (ending.equals(profile) && node.world.chance.percent(30)) {
      update(Goods.coins(1), UnaryOperator.identity());
    }
  }

  void allSaved() {
    timeline.saved(timeline.updates());
  }

  private void submit(Change change, UnaryOperator<StoredWallet> function) {
    node.watch(
        () -> change + " on " + id(),
        profile.update(function),
        (updated, failure) -> {
          if (failure != null) {
            node.world.model.deny(change, "refused");
            if (!(failure instanceof InvalidDataException)
                && profile.state() != Profile.State.ENDED) {
              node.world.fail(Violation.Kind.LOST_UPDATE, "a live session refused " + change);
            }
          }
        });
  }

  private void ended(EndReason reason) {
    node.note(() -> "the session of " + id() + " ended: " + reason);
    node.seats.remove(this);
    if (reason == EndReason.LOCK_LOST) {
      node.world.tally.count(Tally.Path.SESSION_LOST_ITS_LOCK);
    } else if (reason == EndReason.HANDED_OFF && !node.closing) {
      // A server that closes may give up on the save, and then says so when it has closed.
      node.world.tally.count(Tally.Path.HAND_OFF);
      allSaved();
    }
  }
}
