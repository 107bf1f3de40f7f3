package dev.escrow.internal.compression;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Escrow;
import dev.escrow.admin.Admin;
import dev.escrow.storage.InMemoryStorage;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Native code loads once in a JVM, so each test starts one. */
class CompressionCheckTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  @TempDir Path folder;

  @Test
  void aTemporaryFolderThatCannotBeWrittenFailsEveryBuildWithTheRemedy() throws Exception {
    Path notAFolder = Files.createFile(folder.resolve("file"));

    assertThat(refusals(CLASS_PATH, notAFolder))
        .hasSize(2)
        .allSatisfy(
            refusal -> assertThat(refusal).contains(notAFolder.toString(), "-Djava.io.tmpdir="));
  }

  @Test
  void aMissingLibraryFailsEveryBuildWithTheVersionThatIsNeeded() throws Exception {
    String withoutZstd =
        Stream.of(CLASS_PATH.split(File.pathSeparator, -1))
            .filter(entry -> !entry.contains("zstd-jni"))
            .collect(joining(File.pathSeparator));

    assertThat(refusals(withoutZstd, folder))
        .hasSize(2)
        .allSatisfy(refusal -> assertThat(refusal).contains("zstd-jni 1.5.5-1 or later"));
  }

  private static List<String> refusals(String classPath, Path temporary) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process game =
        new ProcessBuilder(
                java, "-Djava.io.tmpdir=" + temporary, "-cp", classPath, Game.class.getName())
            .redirectErrorStream(true)
            .start();
    String output = new String(game.getInputStream().readAllBytes(), UTF_8);
    assertThat(game.waitFor()).as(output).isZero();
    return output.lines().filter(line -> line.startsWith("refused: ")).toList();
  }

  static final class Game {
    private Game() {}

    public static void main(String[] arguments) {
      attempt(() -> Escrow.on(new InMemoryStorage()).build().close());
      attempt(() -> Admin.on(new InMemoryStorage()).build());
    }

    private static void attempt(Runnable build) {
      try {
        build.run();
      } catch (IllegalStateException e) {
        System.out.println("refused: " + e.getMessage());
      }
    }
  }
}
