package dev.escrow.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The option of commands that replay changes. */
final class QuantityOption {
  @Option(
      names = "--quantity",
      paramLabel = "PATH",
      description =
          "A number that moves by its difference, such as /coins or '/resources/*'. Repeatable.")
  private List<String> paths = new ArrayList<>();

  String[] paths() {
    return paths.toArray(String[]::new);
  }
}
