package dev.escrow.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A game that copies an example must not come to depend on Escrow's internals. */
class PublicApiTest {
  @Test
  void noExampleImportsAnInternalClass() throws IOException {
    List<Path> sources;
    try (Stream<Path> files = Files.walk(Path.of("src"))) {
      sources = files.filter(file -> file.toString().endsWith(".java")).toList();
    }

    assertThat(sources).isNotEmpty();
    for (Path source : sources) {
      assertThat(Files.readAllLines(source))
          .as("%s", source)
          .noneMatch(line -> line.startsWith("import ") && line.contains(" dev.escrow.internal."));
    }
  }
}
