package dev.escrow.examples;

import dev.escrow.examples.chaos.ChaosCommand;
import dev.escrow.examples.demo.DemoCommand;
import dev.escrow.examples.market.web.MarketCommand;
import dev.escrow.examples.tablecheck.TableCheckCommand;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line of the examples. Each command runs on the main thread. */
@Command(
    name = "examples",
    scope = CommandLine.ScopeType.INHERIT,
    subcommands = {
      DemoCommand.class,
      ChaosCommand.class,
      MarketCommand.class,
      TableCheckCommand.class
    })
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Main() {}

  /** Exits with 0 on success, 1 if a command or its audit fails, and 2 on bad options. */
  public static void main(String[] args) {
    if (Boolean.getBoolean("escrow.endWithParent")) {
      // Maven does not stop what it has started when it is killed itself.
      ProcessHandle.current()
          .parent()
          .ifPresent(maven -> maven.onExit().thenRun(() -> System.exit(1)));
    }
    System.exit(commandLine().execute(args));
  }

  /** The commands, set up to report a failure in one line. */
  public static CommandLine commandLine() {
    return new CommandLine(new Main())
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> {
              Throwable cause =
                  failure instanceof CompletionException && failure.getCause() != null
                      ? failure.getCause()
                      : failure;
              String problem = Objects.toString(cause.getMessage(), cause.toString());
              command.getErr().println(command.getCommandName() + " failed: " + problem);
              return 1;
            });
  }
}
