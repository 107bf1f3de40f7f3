package dev.escrow.simulation;

import dev.escrow.ProfileId;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Erasure;
import dev.escrow.admin.Finding;
import dev.escrow.admin.Owner;
import dev.escrow.admin.Unlocked;
import dev.escrow.simulation.model.Violation;
import dev.escrow.testing.Call;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What operators do while the game runs. Their machines suffer the same faults as its servers. */
final class Operations {
  enum Chore {
    UNLOCK,
    FORCE_UNLOCK,
    ERASE,
    ERASE_OWNER,
    IMPORT,
    PRUNE,
    CHECK,
    REPAIR
  }

  private static final Set<Finding.Kind> DAMAGE =
      EnumSet.of(Finding.Kind.DAMAGED_DATA, Finding.Kind.UNREADABLE_RECORD);

  /** A dead server's own records stay until an operator clears them, or someone needs its lock. */
  private static final Set<Finding.Kind> REMAINS =
      EnumSet.of(Finding.Kind.DEAD_SERVER, Finding.Kind.STALE_NOTE);

  /** About how long an ambush takes. It is over before the late request is. */
  private static final Duration AMBUSH = Duration.ofMillis(200);

  private static final Set<Step> AMBUSHED =
      EnumSet.of(
          Step.ACQUIRE,
          Step.SAVE,
          Step.PREPARE,
          Step.DECIDE,
          Step.RULE_OUT,
          Step.RELEASE,
          Step.READ_JOURNAL,
          Step.WRITE_CHUNK);

  private final World world;
  private final Chance chance;
  private final Fleet fleet;
  private final Workload workload;
  private final List<Chore> chores;
  private final List<Request> erasures = new ArrayList<>();
  private final List<Import> imports = new ArrayList<>();
  private final int ambushPercent;
  private @Nullable Console console;
  private boolean recordsAreOld;
  private long nextAmbush;

  Operations(World world, Fleet fleet, Workload workload) {
    this.world = world;
    this.chance = world.chance;
    this.fleet = fleet;
    this.workload = workload;
    // An erasure excuses lost data, so most seeds have none.
    this.chores = chance.some(List.of(Chore.ERASE, Chore.ERASE_OWNER), 15);
    if (world.mix.changesOwners()) {
      chores.remove(
          Chore.ERASE_OWNER); // The model knows whom it erases only while keys are owners.
    }
    chores.addAll(chance.some(List.of(Chore.UNLOCK, Chore.CHECK, Chore.REPAIR, Chore.PRUNE), 30));
    chores.addAll(Collections.nCopies(chance.pick(List.of(0, 0, 1, 8)), Chore.FORCE_UNLOCK));
    chores.addAll(Collections.nCopies(world.mix.imports() ? 2 : 0, Chore.IMPORT));
    this.ambushPercent = chance.pick(List.of(0, 30, 100));
    fleet.onStart(started -> started.server.storage().onCall(new Ambush()));
  }

  /** The mean number of chores in one storm. */
  int perStorm() {
    return 2 * chores.size() + 1;
  }

  /** From now on there are old records to prune. */
  void nextWeek() {
    recordsAreOld = true;
    if (ambushPercent == 0) {
      chores.add(Chore.PRUNE);
    }
  }

  void step() {
    List.copyOf(erasures).forEach(Request::resume);
    if (!chores.isEmpty()) {
      perform(chance.pick(chores), chance.pick(world.mix.profiles()));
    }
  }

  private void perform(Chore chore, ProfileId profile) {
    world.tally.count(chore);
    switch (chore) {
      case UNLOCK, FORCE_UNLOCK -> unlock(profile, chore == Chore.FORCE_UNLOCK);
      case ERASE, ERASE_OWNER -> erase(profile, chore == Chore.ERASE_OWNER);
      case IMPORT -> startImport(profile);
      case PRUNE -> prune();
      case CHECK, REPAIR -> inspect(chore, EnumSet.complementOf(EnumSet.copyOf(DAMAGE)));
    }
  }

  /** Lets time pass until every import and erasure that was begun is over. */
  void finish() {
    world.await(() -> imports.stream().filter(it -> !it.isOver()).findFirst().orElse(null));
    world.await(
        () -> {
          List.copyOf(erasures).forEach(Request::resume);
          return erasures.isEmpty() ? null : erasures.get(0);
        });
  }

  /** For when every server has closed: one repair leaves nothing at all to find. */
  void requireCleanTable() {
    inspect(Chore.REPAIR, REMAINS);
    fleet.awaitAnswers();
    inspect(Chore.CHECK, Set.of());
    fleet.awaitAnswers();
  }

  private void unlock(ProfileId profile, boolean force) {
    console()
        .run(
            (force ? "force " : "unlock ") + profile,
            admin -> admin.unlock(profile, force),
            how -> count(Tally.Path.OPERATOR_TOOK_A_LOCK, how == Unlocked.TAKEN ? 1 : 0));
  }

  private void erase(ProfileId profile, boolean byOwner) {
    if (erasures.stream().noneMatch(open -> open.profile.key().equals(profile.key()))) {
      Request request = new Request(profile, byOwner);
      erasures.add(request);
      request.profiles().forEach(world.model::erasing);
      request.resume();
    }
  }

  private void startImport(ProfileId profile) {
    Import started = new Import(world, this::console, profile);
    imports.add(started);
    started.start(() -> workload.mailTo(profile));
  }

  private void prune() {
    world.model.pruning();
    console()
        .run(
            "prune",
            admin -> admin.prune(Admin.SHORTEST_RETENTION),
            pruning -> {
              count(Tally.Path.RECORD_PRUNED, pruning.transactions());
              count(Tally.Path.RECORD_SPARED_BY_PRUNE, pruning.stillNeeded());
              world.lateCopies.trickle();
            });
  }

  private void inspect(Chore chore, Set<Finding.Kind> excusable) {
    Consumer<Finding> judge =
        finding -> {
          world.note("operator", () -> chore + " finds " + finding.description());
          count(Tally.Path.REPAIRED, chore == Chore.REPAIR && finding.kind().repairable() ? 1 : 0);
          if (!excusable.contains(finding.kind())) {
            world.fail(
                DAMAGE.contains(finding.kind())
                    ? Violation.Kind.UNEXPECTED_ERROR
                    : Violation.Kind.LEFTOVER,
                chore + " found " + finding.kind() + ": " + finding.description());
          }
        };
    console()
        .run(
            chore.name(),
            admin -> chore == Chore.REPAIR ? admin.repair(judge) : admin.check(judge),
            items -> {});
  }

  private void count(Tally.Path path, long times) {
    world.tally.count(path, times);
  }

  /** The operator's tool, started afresh if it has been killed. */
  private Console console() {
    if (console == null || console.isKilled()) {
      console = new Console(world, fleet);
    }
    return console;
  }

  /** Changes a profile under a late request of one server, which chance alone would seldom do. */
  private final class Ambush implements Consumer<Call> {
    private @Nullable ProfileId lastTouched;

    @Override
    public void accept(Call call) {
      lastTouched = call.profile().orElse(lastTouched);
      ProfileId target = lastTouched;
      boolean late = call.fault().delay().compareTo(AMBUSH) > 0 && AMBUSHED.contains(call.step());
      if (late && target != null && world.nanos() >= nextAmbush && chance.percent(ambushPercent)) {
        nextAmbush = world.nanos() + AMBUSH.toNanos();
        world.after(chance.millis(1, 30), () -> perform(Chore.FORCE_UNLOCK, target));
        world.after(chance.millis(30, 150), () -> followUp(target));
      }
    }

    private void followUp(ProfileId target) {
      if (recordsAreOld && chance.percent(60)) {
        perform(Chore.PRUNE, target);
      } else if (!chores.isEmpty()) {
        perform(chance.pick(chores), target);
      }
    }
  }

  /** A request to erase, which is run again until it succeeds. */
  private final class Request {
    private final ProfileId profile;
    private final boolean byOwner;
    private boolean running;
    private boolean tried;

    Request(ProfileId profile, boolean byOwner) {
      this.profile = profile;
      this.byOwner = byOwner;
    }

    /** Here a profile's only owner is its key, in whichever store. */
    List<ProfileId> profiles() {
      return byOwner
          ? world.mix.profiles().stream().filter(id -> id.key().equals(profile.key())).toList()
          : List.of(profile);
    }

    void resume() {
      if (running) {
        return;
      }
      count(Tally.Path.ERASURE_RESUMED, tried ? 1 : 0);
      tried = true;
      running = true;
      Owner owner = Owner.of(profile.key(), Mix.PLAYERS, Mix.BANKS);
      console()
          .run(
              toString(),
              admin -> byOwner ? admin.eraseOwner(owner) : admin.erase(profile),
              this::ended,
              () -> running = false);
    }

    private void ended(Erasure result) {
      running = false;
      count(Tally.Path.ERASED, result.erased().size());
      if (!result.unfinished()) {
        erasures.remove(this);
        for (ProfileId erased : profiles()) {
          world.model.erased(erased);
          count(Tally.Path.LATE_WRITE_AFTER_ERASURE, world.lateCopies.deliver(erased));
        }
      }
    }

    @Override
    public String toString() {
      return "the erasure of " + profiles();
    }
  }
}
