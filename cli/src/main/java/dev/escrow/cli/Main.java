package dev.escrow.cli;

import dev.escrow.admin.AmbiguousOwnerException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code escrow-cli}. It runs one command on the main thread, and exits. */
@Command(
    name = "escrow-cli",
    description = "Reads and mends an Escrow table, beside running servers.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.JarVersion.class,
    scope = ScopeType.INHERIT,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    subcommands = {
      CreateTable.class,
      Show.class,
      History.class,
      ShowTransaction.class,
      Export.class,
      Import.class,
      RestoreProfiles.class,
      UndoTransaction.class,
      Erase.class,
      Unlock.class,
      Prune.class,
      Check.class
    })
public final class Main {
  @Mixin final Connection connection = new Connection();
  @Mixin final Terminal terminal = new Terminal();

  private Main() {}

  /** Runs the command that the arguments name. */
  public static void main(String[] arguments) {
    Properties settings = System.getProperties();
    settings.putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "off");
    settings.putIfAbsent("io.netty.noUnsafe", "true"); // Or newer JDKs print a warning.
    System.exit(new Main().run(arguments));
  }

  private int run(String[] arguments) {
    // Java decodes arguments by the locale, and a garbled key would only seem not to exist.
    if (!"UTF-8".equals(System.getProperty("sun.jnu.encoding"))
        && Stream.of(arguments).anyMatch(argument -> argument.contains("\uFFFD"))) {
      terminal.error("this locale cannot read an argument; set LC_ALL=C.UTF-8");
      return Exit.USAGE.code;
    }
    CommandLine parser =
        new CommandLine(this)
            .setExpandAtFiles(false) // A key may start with @.
            .setPosixClusteredShortOptionsAllowed(false) // Or the key -Vader would be -V.
            .setExecutionStrategy(Main::execute)
            .setParameterExceptionHandler((misuse, all) -> explain(misuse))
            .setExecutionExceptionHandler((failure, command, parsed) -> explain(failure));
    Map<String, String> codes = new LinkedHashMap<>();
    Stream.of(Exit.values()).forEach(exit -> codes.put(String.valueOf(exit.code), exit.meaning));
    parser.getCommandSpec().usageMessage().exitCodeListHeading("Exit codes:%n").exitCodeList(codes);
    int code = parser.execute(arguments);
    if (terminal.lostOutput() || parser.getOut().checkError() || System.out.checkError()) {
      terminal.error("standard output could not be written; the command itself ended with " + code);
      return Exit.FAILED.code;
    }
    return code;
  }

  /** A key such as -h must not end an erasure with exit code 0, as if it had been done. */
  private static int execute(ParseResult parsed) {
    List<ParseResult> levels =
        Stream.iterate(parsed, Objects::nonNull, ParseResult::subcommand).toList();
    ParseResult last = levels.get(levels.size() - 1);
    boolean onlyPrints =
        levels.stream().anyMatch(it -> it.isUsageHelpRequested() || it.isVersionHelpRequested());
    boolean meantToAct =
        !last.matchedPositionals().isEmpty()
            || last.hasMatchedOption("--owner")
            || last.hasMatchedOption("--yes")
            || levels.stream().anyMatch(it -> !it.unmatched().isEmpty());
    if (onlyPrints && meantToAct) {
      throw new ParameterException(
          last.commandSpec().commandLine(),
          "--help and --version take no arguments; put -- before a key that starts with a dash");
    }
    return new CommandLine.RunLast().execute(parsed);
  }

  private int explain(ParameterException misuse) {
    terminal.error(String.valueOf(misuse.getMessage()).replaceFirst("^Error: ", ""));
    terminal.note("See " + misuse.getCommandLine().getCommandSpec().qualifiedName() + " --help");
    return Exit.USAGE.code;
  }

  private int explain(Throwable failure) {
    if (failure.getCause() != null
        && (failure instanceof CompletionException || failure instanceof UncheckedIOException)) {
      return explain(failure.getCause());
    }
    // The message of a file's failure may be only its path.
    boolean bare = failure.getMessage() == null || failure instanceof FileSystemException;
    terminal.error(bare ? failure.toString() : String.valueOf(failure.getMessage()));
    if (failure instanceof AmbiguousOwnerException) {
      terminal.note("Name each with --player-store.");
    }
    return Exit.after(failure).code;
  }

  static final class JarVersion implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"escrow-cli " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
