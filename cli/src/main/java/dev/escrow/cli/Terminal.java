package dev.escrow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static picocli.CommandLine.ScopeType.INHERIT;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.admin.Printable;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine.Option;

/**
 * All that a command says and asks. Results go to standard output and the rest to standard error,
 * in UTF-8, and no control character in a player's text reaches either. One thread at a time.
 */
final class Terminal {
  private static final long PROGRESS_NANOS = Duration.ofSeconds(2).toNanos();

  @Option(names = "--json", scope = INHERIT, description = "Print JSON, one object on each line.")
  private boolean json;

  @Option(names = "--quiet", scope = INHERIT, description = "Show no progress.")
  private boolean quiet;

  private final PrintStream out = stream(FileDescriptor.out);
  private final PrintStream err = stream(FileDescriptor.err);
  private long progressDue = System.nanoTime();
  private boolean previewing;

  /** Prints a result: the object for a script, or else the lines for a person. */
  void result(ObjectNode object, List<String> lines) {
    if (previewing) {
      lines.forEach(this::note);
    } else if (json) {
      out.println(Printable.escape(object.toString()));
    } else {
      lines.forEach(line -> out.println(Printable.escape(line)));
    }
  }

  void result(ObjectNode object, String line) {
    result(object, List.of(line));
  }

  /** While set, results are shown as notes, so that standard output holds only what was done. */
  void preview(boolean on) {
    previewing = on;
  }

  /** Whether a result could not be written, as to a full disk. A print stream only notes that. */
  boolean lostOutput() {
    return out.checkError();
  }

  void note(String line) {
    err.println(Printable.escape(line));
  }

  void error(String problem) {
    note("escrow-cli: " + problem);
  }

  void progress(long items) {
    progress("Scanning: %,d items so far", items);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  void progress(String format, Object... values) {
    if (!quiet && System.nanoTime() - progressDue >= 0) {
      progressDue = System.nanoTime() + PROGRESS_NANOS;
      note(String.format(Locale.ROOT, format, values));
    }
  }

  boolean confirms(String question) throws IOException {
    err.print(Printable.escape(question) + " Type yes to go on: ");
    String answer = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
    if (answer == null) {
      err.println();
    }
    return answer != null && answer.strip().equalsIgnoreCase("yes");
  }

  /** Lines up rows of equal length in columns. */
  static List<String> table(List<List<String>> rows) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length()));
    }
    return rows.stream()
        .map(
            row ->
                IntStream.range(0, widths.length)
                    .mapToObj(at -> row.get(at) + " ".repeat(widths[at] - row.get(at).length()))
                    .collect(Collectors.joining("  "))
                    .stripTrailing())
        .toList();
  }

  private static PrintStream stream(FileDescriptor descriptor) {
    return new PrintStream(new FileOutputStream(descriptor), true, UTF_8);
  }
}
