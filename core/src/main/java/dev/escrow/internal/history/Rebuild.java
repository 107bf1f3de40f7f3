package dev.escrow.internal.history;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.escrow.Change;
import dev.escrow.Conflict;
import dev.escrow.ProfileId;
import dev.escrow.error.CorruptDataException;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.error.InvalidDataException;
import dev.escrow.error.TooLargeException;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.codec.RawSchema;
import dev.escrow.internal.codec.Schema;
import dev.escrow.internal.diff.Replay;
import dev.escrow.internal.format.Content;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Replays a trail on a checkpoint, and migrates the data wherever the game did. One worker. */
final class Rebuild<T> {
  private final ProfileId profile;
  private final Schema<T> schema;
  private final Quantities quantities;
  private final List<String> migrationsNow;
  private final List<Conflict> conflicts = new ArrayList<>();
  private final Set<String> cancelledUndos = new HashSet<>();
  private RawSchema.Raw start;
  private @Nullable Replay replay;
  private int replayed;

  Rebuild(
      ProfileId profile,
      Schema<T> schema,
      Quantities quantities,
      Content now,
      Checkpoints.Past past) {
    this.profile = profile;
    this.schema = schema;
    this.quantities = quantities;
    this.migrationsNow = now.migrations();
    this.start = new RawSchema.Raw(past.data().array(), past.migrations());
  }

  /** The result, unless a conflict leaves none. */
  Optional<Checked<T>> run(Trail trail, byte[] present) {
    findGaps(trail);
    if (!conflicts.isEmpty()) {
      return Optional.empty();
    }
    Set<String> undos =
        trail.steps().stream()
            .filter(Step::isUndo)
            .map(it -> it.link().journal())
            .collect(Collectors.toSet());
    try {
      for (Step step : trail.steps()) {
        // What an earlier restore dropped were updates, which no replay has either.
        if (step.entry().restoration() == null && !cancelledUndos.contains(step.link().journal())) {
          if (!migrateFor(step)) {
            return Optional.empty();
          }
          apply(step, undos.contains(step.undoPartition()));
        }
      }
      return finish(present);
    } catch (TooLargeException refusal) {
      conflicts.add(ResultCheck.refused(profile, refusal));
      return Optional.empty();
    }
  }

  List<Conflict> conflicts() {
    return List.copyOf(conflicts);
  }

  int replayed() {
    return replayed;
  }

  /** A replay across any of these would duplicate or lose what it cannot see. */
  private void findGaps(Trail trail) {
    if (trail.reach() != Trail.Reach.WHOLE) {
      String why =
          trail.steps().size() == Trail.MOST_STEPS
              ? "it has had over " + Trail.MOST_STEPS + " transactions since the checkpoint"
              : "a transaction since the checkpoint is no longer in the ledger";
      conflicts.add(Step.conflictOf(profile, Conflict.Kind.PRUNED, why));
    }
    for (Step step : trail.steps()) {
      if (step.entry().byOperator()) {
        conflicts.add(step.conflict(Conflict.Kind.IMPORT, "an import replaced the profile"));
      } else if (step.isRestoreByHand()) {
        conflicts.add(step.conflict(Conflict.Kind.RESTORE, "a restore was resolved by hand"));
      } else if (step.entry().restoration() == null) {
        step.unlessKept().ifPresent(conflicts::add);
      }
    }
  }

  /** An entry counts its migrations, and the head has their names. */
  private boolean migrateFor(Step step) {
    int level = start.migrations().size();
    if (replay != null && step.level() == level) {
      return true;
    }
    if (step.level() < level || (step.level() > level && step.level() > migrationsNow.size())) {
      conflicts.add(step.conflict(Conflict.Kind.MIGRATION, "its migrations have been taken back"));
      return false;
    }
    List<String> target =
        step.level() == level ? start.migrations() : migrationsNow.subList(0, step.level());
    try {
      RawSchema.Raw data = current();
      start =
          new RawSchema.Raw(
              schema.upgrade(profile, data.bytes(), data.migrations(), target), target);
    } catch (IncompatibleDataException | InvalidDataException refusal) {
      conflicts.add(step.conflict(Conflict.Kind.MIGRATION, String.valueOf(refusal.getMessage())));
      return false;
    }
    replay = new Replay(Trees.parse(profile, start.bytes()), quantities.pointers());
    return true;
  }

  /** A transaction that does not fit, and was undone, has moved nothing. Both are left out. */
  private void apply(Step step, boolean undone) {
    Replay target = requireNonNull(replay);
    List<Change> changes = step.changes().list();
    if (undone && !new Replay(target.tree(), quantities.pointers()).apply(changes).isEmpty()) {
      cancelledUndos.add(step.undoPartition());
      return;
    }
    target.apply(changes).forEach(misfit -> conflicts.add(step.conflict(misfit)));
    replayed++;
  }

  private Optional<Checked<T>> finish(byte[] present) {
    if (schema instanceof RawSchema && !start.migrations().equals(migrationsNow)) {
      String why =
          "it has been migrated since the checkpoint, so only a game server can restore it";
      conflicts.add(Step.conflictOf(profile, Conflict.Kind.MIGRATION, why));
      return Optional.empty();
    }
    List<Conflict> repeats = replay == null ? List.of() : repeatsIn(replay.tree(), present);
    conflicts.addAll(repeats);
    return repeats.isEmpty()
        ? ResultCheck.open(schema, profile, current(), conflicts)
        : Optional.empty();
  }

  private List<Conflict> repeatsIn(JsonNode result, byte[] present) {
    List<JsonNode> known = new ArrayList<>(List.of(Trees.parse(profile, start.bytes())));
    try {
      known.add(Trees.parse(profile, present));
    } catch (CorruptDataException noEvidence) {
      // The present value may be the very damage that the restore is to mend.
    }
    return ResultCheck.repeats(schema, profile, known, result, quantities);
  }

  private RawSchema.Raw current() {
    return replay == null
        ? start
        : new RawSchema.Raw(Trees.print(profile, replay.tree()), start.migrations());
  }
}
