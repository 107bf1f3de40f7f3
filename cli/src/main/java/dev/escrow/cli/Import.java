package dev.escrow.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Imported;
import dev.escrow.internal.text.Texts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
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

  @Override
  Exit apply(Admin admin, boolean dry) {
    if (!Files.isRegularFile(file)) {
      // A pipe will not do, since the file is read twice.
      terminal().error("there is no regular file " + Texts.quote(file.toString()));
      return Exit.NOT_FOUND;
    }
    AtomicBoolean refused = new AtomicBoolean();
    admin
        .importFrom(
            () -> Files.newInputStream(file),
            overwrite,
            result -> {
              refused.compareAndSet(false, result.refused());
              print(result, dry);
            })
        .join();
    return refused.get() ? Exit.REFUSED : Exit.DONE;
  }

  private void print(Imported result, boolean dry) {
    String fate =
        switch (result.status()) {
          case WRITTEN -> dry ? "would be written" : "written";
          case UNCHANGED -> "already as in the file";
          case CHANGED -> "refused: changed since the export (see --overwrite)";
          case GONE -> "refused: nothing is saved under exactly this key (see --overwrite)";
          case LOCKED -> "refused: in use on a server (see unlock), or being erased";
        };
    ObjectNode json =
        Render.json(result.profile())
            .put("inbox", result.inbox())
            .put("status", result.status().name())
            .put("dryRun", dry);
    result.changes().forEach(json.putArray("changes")::add);
    List<String> lines = new ArrayList<>();
    lines.add((result.inbox() ? "inbox of " : "") + result.profile() + ": " + fate);
    result.changes().forEach(change -> lines.add("  " + change));
    terminal().result(json, lines);
  }
}
