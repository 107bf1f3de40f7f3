package dev.escrow.simulation;

import dev.escrow.ProfileId;
import dev.escrow.admin.Admin;
import dev.escrow.admin.ImportPlan;
import dev.escrow.admin.Imported;
import dev.escrow.admin.Imported.Status;
import dev.escrow.admin.Overwrite;
import dev.escrow.simulation.model.Change;
import dev.escrow.simulation.model.Goods;
import dev.escrow.simulation.model.Letter;
import dev.escrow.simulation.model.Model;
import dev.escrow.simulation.model.Violation;
import dev.escrow.simulation.model.Wallet;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * An operator exports a profile, and later imports the file: as it is, edited, or over whatever has
 * happened since. Each step waits a while, so that the game goes on in between.
 *
 * <p>To the model an import is one more change. Its data gets a new stamp, and its parent is the
 * value that it is meant to replace. So one that lands on any other value forks the history.
 */
final class Import {
  private static final int MOST_RUNS = 3;

  /** An import command, given where to report its results. */
  private interface Command
      extends BiFunction<Admin, Consumer<Imported>, CompletableFuture<Void>> {}

  private final World world;
  private final Chance chance;
  private final Model model;
  private final Supplier<Console> consoles;
  private final ProfileId profile;
  private int stepsUnderWay;

  Import(World world, Supplier<Console> consoles, ProfileId profile) {
    this.world = world;
    this.chance = world.chance;
    this.model = world.model;
    this.consoles = consoles;
    this.profile = profile;
  }

  boolean isOver() {
    return stepsUnderWay == 0;
  }

  /** Runs {@code beforeExport} once the profile has been asked for, and exports it soon after. */
  void start(Runnable beforeExport) {
    vacate(
        () -> {
          beforeExport.run();
          soon(() -> export(this::use));
        });
  }

  private void use(ExportFile file) {
    if (!file.hasData() || chance.percent(10)) {
      soon(() -> importUnedited(file));
    } else if (chance.percent(50)) {
      importEdited(file);
    } else {
      stepsUnderWay++;
      world.after(
          chance.upTo(world.mix.storm().dividedBy(3)), step(() -> overwrite(file, MOST_RUNS)));
    }
  }

  /** Whatever has happened since, this has nothing to write. */
  private void importUnedited(ExportFile file) {
    List<Imported> results = new ArrayList<>();
    run(
        consoles.get(),
        "import the unedited " + profile,
        admin -> admin.importFrom(file::open, Overwrite.NOTHING, results::add),
        done -> {
          if (results.stream().anyMatch(result -> result.status() == Status.WRITTEN)) {
            world.fail(Violation.Kind.FALSE_ANSWER, "an unedited export was written: " + results);
          }
        },
        () -> {});
  }

  /** Adds a coin, and perhaps moves the goods of a letter into the profile. */
  private void importEdited(ExportFile exported) {
    Change change = model.begin(Change.Kind.IMPORT);
    Wallet before = exported.wallet(model);
    Wallet after = before.plus(Goods.coins(1));
    ExportFile file = exported;
    boolean movesLetter = !exported.letters().isEmpty() && chance.percent(80);
    if (movesLetter) {
      Letter letter = exported.letters().get(0);
      model.remove(change, letter);
      after = after.plus(exported.release().knownPartOf(letter.goods()));
      file = exported.withoutFirstLetter();
    }
    ExportFile edited = replace(change, before, file, after);
    Tally.Path path = movesLetter ? Tally.Path.IMPORT_MOVED_MAIL : Tally.Path.IMPORT_EDITED;
    Command command =
        (admin, results) -> admin.importFrom(edited::open, Overwrite.NOTHING, results);
    soon(new Runs(change, path, consoles, command)::next);
  }

  /**
   * Makes a plan, and confirms it. The model must know what the plan saw, so the operator exports
   * the profile before and after making it, and gives up if the two differ.
   */
  private void overwrite(ExportFile old, int triesLeft) {
    if (triesLeft > 0) {
      vacate(() -> export(current -> plan(old, current, () -> overwrite(old, triesLeft - 1))));
    }
  }

  private void plan(ExportFile old, ExportFile current, Runnable startAgain) {
    if (!current.hasData()) {
      return;
    }
    Change change = model.begin(Change.Kind.IMPORT);
    ExportFile file = replace(change, current.wallet(model), old, old.wallet(model));
    Overwrite overwrite = chance.percent(70) ? Overwrite.TRANSACTIONS : Overwrite.UPDATES;
    List<Imported> preview = new ArrayList<>();
    Console console = consoles.get();
    Consumer<ImportPlan> confirm =
        plan -> {
          if (overwrite == Overwrite.UPDATES) {
            requireNoTradeUndone(old, current, preview);
          }
          boolean restoresMail = rollBackMail(change, old, current, preview);
          Tally.Path path =
              restoresMail ? Tally.Path.IMPORT_RESTORED_MAIL : Tally.Path.IMPORT_OVERWROTE;
          soon(
              new Runs(change, path, () -> console, (admin, results) -> plan.apply(results))::next);
        };
    run(
        console,
        "plan " + change + " of " + profile + ", over " + overwrite,
        admin -> admin.planImport(file::open, overwrite, preview::add),
        plan ->
            export(
                after -> {
                  if (after.showsSameAs(current)) {
                    confirm.accept(plan);
                  } else {
                    startAgain.run();
                  }
                }),
        () -> soon(startAgain));
  }

  private void requireNoTradeUndone(ExportFile old, ExportFile current, List<Imported> preview) {
    Status status = statusOfData(preview);
    world.tally.count(Tally.Path.IMPORT_WOULD_UNDO, status == Status.WOULD_UNDO ? 1 : 0);
    if (status == Status.WRITTEN && model.tradedBetween(old.wallet(model), current.wallet(model))) {
      world.fail(
          Violation.Kind.FALSE_ANSWER, "a plan for " + profile + " hid a trade that it undoes");
    }
  }

  /**
   * The file's letters must be in the inbox afterwards. Later ones stay, unless the preview said
   * that the inbox is written. Returns whether a letter comes back.
   */
  private boolean rollBackMail(
      Change change, ExportFile old, ExportFile current, List<Imported> preview) {
    List<Letter> missing = new ArrayList<>(old.letters());
    List<Letter> later = new ArrayList<>(current.letters());
    later.removeIf(missing::remove);
    if (preview.stream().anyMatch(it -> it.inbox() && it.status() == Status.WRITTEN)) {
      later.forEach(letter -> model.remove(change, letter));
    } else {
      missing.removeIf(model::mayBeIntercepted); // Its goods went to another, who keeps them.
    }
    missing.forEach(letter -> model.restore(change, letter));
    return !missing.isEmpty();
  }

  /** Tells the model that the change puts one value in place of another, and edits the file. */
  private ExportFile replace(Change change, Wallet before, ExportFile file, Wallet after) {
    change.setOwners(profile, file.owners());
    Wallet stamped = model.overwrite(change, profile, before, after);
    world.note(
        "operator", () -> change + " turns " + profile + " from " + before + " to " + stamped);
    return file.with(stamped);
  }

  private void export(Consumer<ExportFile> then) {
    long askedAt = model.now();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    run(
        consoles.get(),
        "export " + profile,
        admin -> admin.export(profile, out),
        count -> {
          ExportFile file = ExportFile.parse(out.toByteArray());
          Wallet wallet = file.wallet(model);
          world.note("operator", () -> "the export has " + wallet + " and " + file.letters());
          model.observed(profile, askedAt, wallet);
          if (file.hasData()) {
            model.foundStored(profile, wallet, file.owners());
          }
          model.exported(profile, askedAt, wallet, file.letters());
          then.accept(file);
        },
        () -> {});
  }

  /** Mostly asks a session to end first, since no import replaces a live one. */
  private void vacate(Runnable then) {
    if (chance.percent(30)) {
      soon(then);
      return;
    }
    run(
        consoles.get(),
        "unlock " + profile,
        admin -> admin.unlock(profile, false),
        how -> then.run(),
        () -> soon(then));
  }

  private <R> void run(
      Console console,
      String name,
      Function<Admin, CompletableFuture<R>> command,
      Consumer<R> onSuccess,
      Runnable onFailure) {
    stepsUnderWay++;
    console.run(
        name, command, result -> step(() -> onSuccess.accept(result)).run(), step(onFailure));
  }

  private void soon(Runnable task) {
    stepsUnderWay++;
    world.after(chance.millis(1, 300), step(task));
  }

  private Runnable step(Runnable task) {
    return () -> {
      task.run();
      stepsUnderWay--;
    };
  }

  private static Status statusOfData(List<Imported> results) {
    return results.stream().filter(result -> !result.inbox()).findFirst().orElseThrow().status();
  }

  @Override
  public String toString() {
    return "the import of " + profile;
  }

  /** One command, run again after a failure, and now and then after an answer too. */
  private final class Runs {
    private final Change change;
    private final Tally.Path whenWritten;
    private final Supplier<Console> where;
    private final Command command;
    private int runs;
    private boolean inDoubt;
    private boolean written;

    Runs(Change change, Tally.Path whenWritten, Supplier<Console> where, Command command) {
      this.change = change;
      this.whenWritten = whenWritten;
      this.where = where;
      this.command = command;
    }

    void next() {
      runs++;
      List<Imported> results = new ArrayList<>();
      Console console = where.get();
      run(
          console,
          change + " of " + profile,
          admin -> command.apply(admin, results::add),
          done -> answered(statusOfData(results)),
          () -> {
            world.tally.count(Tally.Path.IMPORT_KILLED, console.isKilled() ? 1 : 0);
            inDoubt = true;
            if (runs < MOST_RUNS) {
              soon(this::next);
            }
          });
    }

    private void answered(Status status) {
      world.note("operator", () -> change + " is " + status);
      if (status == Status.WRITTEN) {
        if (written) {
          world.fail(Violation.Kind.ID_APPLIED_TWICE, change + " was written twice");
        }
        written = true;
        world.tally.count(whenWritten);
      }
      // No other file has this stamp, so "unchanged" means that an earlier run stored it.
      if (status == Status.WRITTEN || status == Status.UNCHANGED) {
        model.apply(change);
      }
      boolean foundOwnWork = status == Status.UNCHANGED && inDoubt && !written;
      world.tally.count(Tally.Path.IMPORT_RERUN_AFTER_COMMIT, foundOwnWork ? 1 : 0);
      world.tally.count(Tally.Path.IMPORT_REFUSED_AS_CHANGED, status == Status.CHANGED ? 1 : 0);
      if (runs < MOST_RUNS && chance.percent(30)) {
        soon(this::next);
      } else if (!inDoubt && !written) {
        model.deny(change, status.name());
      }
    }
  }
}
