package dev.escrow.simulation;

import dev.escrow.LoadOptions;
import dev.escrow.Outcome;
import dev.escrow.ProfileId;
import dev.escrow.simulation.model.Change;
import dev.escrow.simulation.model.Goods;
import dev.escrow.simulation.model.Letter;
import dev.escrow.simulation.model.Violation;
import dev.escrow.simulation.model.Wallet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** Once the faults have stopped: a new server must be able to use every profile and inbox. */
final class Audit {
  private final World world;
  private final Fleet fleet;
  private final Node auditor;
  private final List<Letter> lastLetters = new ArrayList<>();

  Audit(World world, Fleet fleet) {
    this.world = world;
    this.fleet = fleet;
    Duration ample = Duration.ofMinutes(2);
    this.auditor =
        fleet.start(
            "auditor",
            world.mix.timings().withWaitLimit(ample).withLockTtl(ample).withTxTtl(ample));
  }

  /** Locks everything once, has all mail claimed, and closes every server. */
  void useEverything() {
    world.refusingMail = false;
    Workload.view(auditor, Mix.NEWCOMER, value -> {});
    world.mix.players().forEach(this::sendLastLetter);
    fleet.awaitAnswers();
    for (ProfileId id : world.mix.profiles()) {
      require(
          id,
          world.mix.players().contains(id)
              ? Seat.load(auditor, id, LoadOptions.defaults())
              : Workload.updateShared(auditor, id, Goods.NONE, UnaryOperator.identity()));
    }
    fleet.awaitAnswers();
    world.await(this::undeliveredLetter);
  }

  /** Gives the model every profile's last value. */
  void settleAccounts() {
    fleet.serving().stream().filter(node -> node != auditor).forEach(fleet::close);
    List.copyOf(auditor.seats).forEach(Seat::release);
    fleet.awaitAnswers();
    Map<ProfileId, Wallet> last = new LinkedHashMap<>();
    for (ProfileId id : world.mix.profiles()) {
      Workload.view(auditor, id, value -> last.put(id, value));
    }
    fleet.awaitAnswers();
    if (last.size() < world.mix.profiles().size()) {
      world.fail(Violation.Kind.STUCK, "only these could be viewed: " + last.keySet());
    }
    world.model.finish(last);
    if (world.mix.indexes()) {
      last.forEach((id, value) -> Index.requireCurrent(world, id, value));
    }
    fleet.close(auditor);
    fleet.awaitAnswers();
  }

  /** Mail is claimed in order, so once this one has arrived, any other that has not is lost. */
  private void sendLastLetter(ProfileId player) {
    String id = "last letter to " + player.key();
    Change change = world.model.begin(Change.Kind.TRANSACTION, id, Set.of(player));
    Letter letter = world.model.send(change, player, Goods.NONE);
    lastLetters.add(letter);
    auditor.watch(
        change::toString,
        auditor.storeOf(player).send(player.key(), id, auditor.release.toStored(letter)),
        (outcome, failure) -> {
          if (!(outcome instanceof Outcome.Committed)) {
            world.fail(Violation.Kind.STUCK, change + " ended as " + outcome);
          }
        });
  }

  private Letter undeliveredLetter() {
    for (Seat seat : auditor.seats) {
      world.model.observed(seat.id(), 0, auditor.toModel(seat.profile.get()));
    }
    return lastLetters.stream().filter(it -> !world.model.isDelivered(it)).findAny().orElse(null);
  }

  private void require(ProfileId id, CompletableFuture<?> call) {
    call.whenComplete(
        (value, failure) -> {
          if (failure != null) {
            world.fail(Violation.Kind.STUCK, id + " cannot be used: " + failure);
          }
        });
  }
}
