package dev.escrow;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ProtocolPageTest {
  private static final Pattern REFERENCE = Pattern.compile("`([a-z]+)/(\\w+)(?:\\.(\\w+))?`");

  @Test
  void everyStepThatThePageNamesIsInTheCode() throws IOException, ClassNotFoundException {
    List<MatchResult> references =
        REFERENCE.matcher(Files.readString(Path.of("../docs/protocol.md"))).results().toList();

    assertThat(references).hasSizeGreaterThan(20);
    for (MatchResult reference : references) {
      Class<?> type =
          Class.forName("dev.escrow.internal." + reference.group(1) + "." + reference.group(2));
      if (reference.group(3) != null) {
        assertThat(type.getDeclaredMethods())
            .extracting(Method::getName)
            .contains(reference.group(3));
      }
    }
  }
}
