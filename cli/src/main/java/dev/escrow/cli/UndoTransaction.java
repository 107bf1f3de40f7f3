package dev.escrow.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.Outcome;
import dev.escrow.Undo;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "undo", description = "Takes back one transaction, for all its parties, once.")
final class UndoTransaction extends Destructive {
  @Parameters(paramLabel = "ID", description = "The game's id, or one that history shows.")
  private String id = "";

  @Option(names = "--receipt", description = "The id is a receipt's.")
  private boolean receipt;

  @Mixin private final QuantityOption quantities = new QuantityOption();

  private boolean possible;

  @Override
  boolean destroys() {
    return possible;
  }

  @Override
  Steps plan(Admin admin) {
    String[] paths = quantities.paths();
    Optional<Undo> found = (receipt ? admin.undoReceipt(id, paths) : admin.undo(id, paths)).join();
    possible = found.filter(it -> !it.alreadyUndone() && it.conflicts().isEmpty()).isPresent();
    return new Steps() {
      @Override
      public Exit preview() {
        return found
            .map(undo -> print(undo, possible ? Status.UNDONE : obstacleOf(undo), true))
            .orElseGet(() -> missing());
      }

      @Override
      public Exit apply() {
        return found
            .map(
                undo ->
                    print(
                        undo,
                        possible ? statusAfter(undo.apply().join()) : obstacleOf(undo),
                        false))
            .orElseGet(() -> missing());
      }
    };
  }

  private enum Status {
    UNDONE,
    ALREADY_UNDONE,
    CONFLICT,
    CHANGED,
    LOCKED
  }

  private static Status obstacleOf(Undo undo) {
    return undo.alreadyUndone() ? Status.ALREADY_UNDONE : Status.CONFLICT;
  }

  private static Status statusAfter(Outcome outcome) {
    if (!(outcome instanceof Outcome.Aborted aborted)) {
      return outcome instanceof Outcome.Duplicate ? Status.ALREADY_UNDONE : Status.UNDONE;
    }
    return switch (aborted.reason()) {
      case DECLINED -> Status.CHANGED;
      case PROFILE_LOCKED, LOCK_LOST, BUSY -> Status.LOCKED;
      default ->
          throw new CompletionException(
              aborted.cause().orElseGet(() -> new IllegalStateException(aborted.message())));
    };
  }

  private Exit missing() {
    return notFound((receipt ? "used receipt " : "committed transaction ") + Printable.quote(id));
  }

  private Exit print(Undo undo, Status status, boolean dry) {
    String fate =
        switch (status) {
          case UNDONE -> dry ? "would be undone" : "undone";
          case ALREADY_UNDONE -> "already undone";
          case CONFLICT -> "refused for conflicts";
          case CHANGED -> "refused: a conflict has arisen meanwhile; run it again to see which";
          case LOCKED -> "refused: a party is in use on a server (see unlock)";
        };
    ObjectNode json = Render.object().put("id", id).put("status", status.name()).put("dryRun", dry);
    ArrayNode parties = json.putArray("parties");
    List<String> lines = new ArrayList<>(List.of(Printable.quote(id) + ": " + fate));
    if (status == Status.UNDONE) {
      undo.changes()
          .forEach(
              (profile, changes) -> {
                parties.add(
                    Render.json(profile).<ObjectNode>set("changes", RenderChanges.json(changes)));
                RenderChanges.lines(changes).forEach(it -> lines.add("  " + profile + "  " + it));
              });
    }
    undo.conflicts().stream().map(RenderConflict::json).forEach(json.putArray("conflicts")::add);
    undo.conflicts().forEach(it -> lines.add("  " + it.profile() + "  " + RenderConflict.line(it)));
    terminal().result(json, lines);
    return status == Status.UNDONE || status == Status.ALREADY_UNDONE ? Exit.DONE : Exit.REFUSED;
  }
}
