package dev.escrow.breaks;

import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change to core that breaks one rule.
 *
 * @param name says what goes wrong; the name of its file is put before it
 * @param test the test that must catch it, as in "behaviour.LoanTest#method"; without one, the
 *     simulation must
 */
record Break(String name, @Nullable String test, List<Edit> edits) {
  private static final Path FILES = Path.of("src/test/resources/dev/escrow/breaks");
  private static final Path CORE = Path.of("../core/src/main/java");

  static List<Break> all() throws IOException {
    ObjectReader reader = new YAMLMapper().readerForListOf(Break.class);
    List<Break> all = new ArrayList<>();
    for (Path file : filesUnder(FILES, ".yaml")) {
      String group = file.getFileName().toString().replace(".yaml", "/");
      for (Break read : reader.<List<Break>>readValue(file.toFile())) {
        all.add(new Break(group + read.name, read.test, read.edits));
      }
    }
    return all;
  }

  /** The new text of each source that this changes. Nothing is written. */
  Map<Path, String> editedSources() throws IOException {
    Map<Path, String> edited = new LinkedHashMap<>();
    for (Edit edit : edits) {
      List<Path> files = filesUnder(CORE, "/" + edit.in() + ".java");
      if (files.size() != 1) {
        throw new IllegalStateException(edit.in() + " must name one source, and names " + files);
      }
      Path file = files.get(0);
      edited.put(file, edit.applyTo(edited.getOrDefault(file, Files.readString(file))));
    }
    return edited;
  }

  Method testMethod(ClassLoader loader) throws ClassNotFoundException {
    String[] classAndMethod = test.split("#", 2);
    return Stream.of(loader.loadClass("dev.escrow." + classAndMethod[0]).getDeclaredMethods())
        .filter(method -> method.getName().equals(classAndMethod[1]))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("there is no test " + test));
  }

  @Override
  public String toString() {
    return name;
  }

  private static List<Path> filesUnder(Path folder, String ending) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(file -> file.toString().replace('\\', '/').endsWith(ending))
          .sorted()
          .toList();
    }
  }
}
