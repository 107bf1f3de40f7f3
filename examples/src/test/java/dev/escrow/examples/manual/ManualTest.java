package dev.escrow.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the manual to the code: its samples are real sources, and its links lead somewhere. */
class ManualTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern SAMPLE =
      Pattern.compile(
          "(?:<!-- sample: (\\S+) -->\\s+)?```(?:java|kotlin)\\R(.*?)```", Pattern.DOTALL);
  private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)#]+)[^)]*\\)");

  static List<Path> pages() throws IOException {
    try (Stream<Path> top = Files.list(ROOT);
        Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(top, docs).filter(it -> it.toString().endsWith(".md")).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everySampleIsAnExcerptOfCodeThatTheBuildCompiles(Path page) throws IOException {
    Matcher sample = SAMPLE.matcher(Files.readString(page));
    while (sample.find()) {
      assertThat(sample.group(1)).as("the source of:%n%s", sample.group(2)).contains("/src/");
      String source = Files.readString(ROOT.resolve(sample.group(1)));
      assertThat(unindented(source)).as(sample.group(1)).contains(unindented(sample.group(2)));
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLocalLinkLeadsToAFile(Path page) throws IOException {
    Matcher link = LOCAL_LINK.matcher(Files.readString(page));
    while (link.find()) {
      assertThat(page.resolveSibling(link.group(1))).exists();
    }
  }

  private static String unindented(String code) {
    return code.lines().map(String::strip).collect(Collectors.joining("\n"));
  }
}
