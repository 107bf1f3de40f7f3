package dev.escrow.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.ProfileId;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Printable;
import dev.escrow.admin.RestoreOptions;
import dev.escrow.admin.Restored;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "restore",
    description = "Takes profiles back to a time, and keeps what transactions have moved since.")
final class RestoreProfiles extends Destructive {
  @Parameters(index = "0", paramLabel = "STORE", description = "The store's name.")
  private String store = "";

  @Parameters(index = "1..*", paramLabel = "KEY", description = "The profiles' keys.")
  private List<String> keys = new ArrayList<>();

  @Option(names = "--keys", paramLabel = "FILE", description = "A file with one key on each line.")
  private @Nullable Path keyFile;

  @Option(
      names = "--to",
      required = true,
      converter = Moment.class,
      paramLabel = "TIME",
      description =
          "Such as 2030-01-04T18:00Z. A second run with the same time does only the rest.")
  private Instant time = Instant.EPOCH;

  @Mixin private final QuantityOption quantities = new QuantityOption();

  @Option(
      names = "--accept-conflicts",
      description =
          "Restore a profile without the changes that do not fit. No later restore or undo can reach back past that.")
  private boolean acceptConflicts;

  @Override
  Exit run() throws IOException {
    if (keyFile != null) {
      String name = Printable.quote(keyFile.toString());
      try {
        keys.addAll(keysIn(keyFile));
      } catch (NoSuchFileException missing) {
        terminal().error("there is no file " + name);
        return Exit.NOT_FOUND;
      } catch (CharacterCodingException otherEncoding) {
        terminal().error(name + " is not UTF-8 text; save it as that");
        return Exit.BAD_FILE;
      }
    }
    if (keys.isEmpty()) {
      throw new IllegalArgumentException("name a key, or a file of keys with --keys");
    }
    return super.run();
  }

  /** Spaces count, because a key may have them. A byte order mark and empty lines do not. */
  private static List<String> keysIn(Path file) throws IOException {
    return Files.readString(file)
        .replaceFirst("^\uFEFF", "")
        .lines()
        .filter(line -> !line.isBlank())
        .toList();
  }

  @Override
  Steps plan(Admin admin) {
    List<ProfileId> profiles =
        keys.stream().distinct().map(key -> new ProfileId(store, key)).toList();
    return new Steps() {
      @Override
      public Exit preview() {
        return restore(admin.dryRun(), profiles, true);
      }

      @Override
      public Exit apply() {
        return restore(admin, profiles, false);
      }
    };
  }

  private Exit restore(Admin admin, List<ProfileId> profiles, boolean dry) {
    Map<Restored.Status, Integer> counts = new EnumMap<>(Restored.Status.class);
    AtomicBoolean refused = new AtomicBoolean();
    Consumer<Restored> report =
        result -> {
          counts.merge(result.status(), 1, Integer::sum);
          refused.compareAndSet(false, result.refused());
          print(result, dry);
          int done = counts.values().stream().mapToInt(it -> it).sum();
          terminal()
              .progress(
                  "%s: %,d of %,d profiles", dry ? "Planning" : "Restoring", done, profiles.size());
        };
    RestoreOptions options = new RestoreOptions(time, List.of(quantities.paths()), acceptConflicts);
    admin.restore(profiles, options, report).join();
    printTotals(counts, dry);
    return refused.get() ? Exit.REFUSED : Exit.DONE;
  }

  private void print(Restored result, boolean dry) {
    ObjectNode json =
        Render.json(result.profile())
            .put("status", result.status().name())
            .put("checkpoint", result.checkpoint().map(Instant::toString).orElse(null))
            .put("replayed", result.replayed())
            .put("dryRun", dry);
    result.changes().ifPresent(changes -> json.set("changes", RenderChanges.json(changes)));
    result.conflicts().stream().map(RenderConflict::json).forEach(json.putArray("conflicts")::add);

    List<String> lines = new ArrayList<>();
    String fate = result.profile() + ": " + fateOf(result.status(), dry);
    if (result.status() == Restored.Status.RESTORED) {
      Instant checkpoint = result.checkpoint().orElseThrow().truncatedTo(ChronoUnit.SECONDS);
      lines.add(fate + " from " + checkpoint + ", transactions replayed: " + result.replayed());
      RenderChanges.lines(result.changes().orElseThrow()).forEach(line -> lines.add("  " + line));
    } else {
      lines.add(fate);
    }
    result.conflicts().forEach(conflict -> lines.add("  " + RenderConflict.line(conflict)));
    terminal().result(json, lines);
  }

  private void printTotals(Map<Restored.Status, Integer> counts, boolean dry) {
    ObjectNode json = Render.object().put("dryRun", dry);
    ObjectNode totals = json.putObject("totals");
    StringJoiner line = new StringJoiner("; ", "In all: ", "");
    counts.forEach(
        (status, count) -> {
          totals.put(status.name(), count);
          line.add(count + " " + fateOf(status, dry));
        });
    terminal().result(json, line.toString());
  }

  private static String fateOf(Restored.Status status, boolean dry) {
    return switch (status) {
      case RESTORED -> dry ? "would be restored" : "restored";
      case ALREADY_RESTORED -> "already restored";
      case CONFLICT -> "refused for conflicts";
      case LOCKED -> "refused as in use (see unlock)";
      case UNREADABLE -> "refused as damaged or too new (see check)";
    };
  }
}
