package dev.escrow.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.admin.Admin;
import dev.escrow.admin.ImportPlan;
import dev.escrow.admin.Imported;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.admin.Overwrite;
import dev.escrow.admin.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "import", description = "Stores the profiles of an export, which may be edited.")
final class Import extends Destructive {
  @Parameters(paramLabel = "FILE", description = "What export wrote.")
  private Path file = Path.of("");

  @Option(
      names = "--overwrite",
      description = "Also replace a profile that has changed or gone since the export.")
  private boolean overwrite;

  @Option(
      names = "--undo-transactions",
      description =
          "With --overwrite: also undo its side of trades, receipts and mail since the export. That duplicates or destroys what they moved.")
  private boolean undoTransactions;

  @Override
  Exit run() throws IOException {
    if (undoTransactions && !overwrite) {
      throw new IllegalArgumentException("--undo-transactions goes with --overwrite");
    }
    if (!Files.isRegularFile(file)) {
      // A pipe will not do, since the file is read more than once.
      terminal().error("there is no regular file " + Printable.quote(file.toString()));
      return Exit.NOT_FOUND;
    }
    return super.run();
  }

  @Override
  Steps plan(Admin admin) {
    Callable<InputStream> open = () -> Files.newInputStream(file);
    Overwrite allowed =
        undoTransactions
            ? Overwrite.TRANSACTIONS
            : overwrite ? Overwrite.UPDATES : Overwrite.NOTHING;
    return new Steps() {
      private @Nullable ImportPlan shown;

      @Override
      public Exit preview() {
        return printAll(true, results -> shown = admin.planImport(open, allowed, results).join());
      }

      @Override
      public Exit apply() {
        return printAll(
            false,
            results ->
                (shown == null ? admin.importFrom(open, allowed, results) : shown.apply(results))
                    .join());
      }
    };
  }

  private Exit printAll(boolean dry, Consumer<Consumer<Imported>> work) {
    AtomicBoolean refused = new AtomicBoolean();
    work.accept(
        result -> {
          refused.compareAndSet(false, result.refused());
          print(result, dry);
        });
    return refused.get() ? Exit.REFUSED : Exit.DONE;
  }

  private void print(Imported result, boolean dry) {
    String fate =
        switch (result.status()) {
          case WRITTEN -> dry ? "would be written" : "written";
          case UNCHANGED -> "already as in the file";
          case CHANGED ->
              overwrite
                  ? "refused: changed meanwhile"
                  : "refused: changed since the export (see --overwrite)";
          case GONE -> "refused: nothing is saved under exactly this key (see --overwrite)";
          case LOCKED -> "refused: in use on a server (see unlock), or being erased";
          case WOULD_UNDO -> "refused: it would undo transactions (see --undo-transactions)";
        };
    ObjectNode json =
        Render.json(result.profile())
            .put("inbox", result.inbox())
            .put("status", result.status().name())
            .put("dryRun", dry);
    result.changes().forEach(json.putArray("changes")::add);
    result.undone().stream().map(Render::json).forEach(json.putArray("undone")::add);
    json.put("undoneUnlisted", result.undoneUnlisted());
    List<String> lines = new ArrayList<>();
    lines.add((result.inbox() ? "inbox of " : "") + result.profile() + ": " + fate);
    result.changes().forEach(change -> lines.add("  " + change));
    for (LedgerEntry entry : result.undone()) {
      lines.add(
          "  undoes %s %s of %s, between %s"
              .formatted(
                  Render.words(entry.kind()),
                  Render.text(entry.id()),
                  Render.time(entry),
                  entry.parties().stream().map(Render::party).collect(Collectors.joining(", "))));
    }
    if (result.undoneUnlisted()) {
      lines.add("  may undo older transactions, which are pruned or too many to list");
    }
    terminal().result(json, lines);
  }
}
