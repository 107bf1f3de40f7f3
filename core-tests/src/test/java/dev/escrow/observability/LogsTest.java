package dev.escrow.observability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads all that {@link Trouble} prints. It has its own JVM, because log levels are global. */
class LogsTest {
  private static final Map<String, String> LOG_OF_CASE = new HashMap<>();

  @BeforeAll
  static void playWithEveryLevelOn() throws Exception {
    Process game =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dorg.slf4j.simpleLogger.log.dev.escrow=trace",
                "-Dfile.encoding=UTF-8",
                "-Dstderr.encoding=UTF-8",
                "-cp",
                System.getProperty("java.class.path"),
                Trouble.class.getName())
            .redirectErrorStream(true)
            .start();
    String output = new String(game.getInputStream().readAllBytes(), UTF_8);
    assertThat(game.waitFor()).as(output).isZero();
    for (String section : output.split(Trouble.HEADING, -1)) {
      LOG_OF_CASE.put(section.lines().findFirst().orElse(""), section);
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "throwing update, an update function threw",
    "failed validator, is valid",
    "throwing validator, is calm",
    "too large, An update was refused",
    "not a number, scores[*]",
    "throwing listeners, a listener for",
    "throwing metrics, The metrics listener threw",
    "throwing migration, rename",
    "failed import, the first-load hook failed",
    "unknown field, newer is a property that this server does not know",
    "unknown constant, is a constant of",
    "wrong type, scores[*] cannot be read as",
    "corrupt data, CorruptDataException",
    "failed mail, stays in the inbox",
    "outage, is unanswered",
    "crash, DEBUG",
  })
  void theLogNamesTheTroubleWithoutDataOrRawKeys(String name, String clue) {
    String log = LOG_OF_CASE.get(name).replace(System.lineSeparator(), "\n");

    assertThat(log)
        .contains(clue)
        .doesNotContain(Trouble.SECRET)
        .doesNotContain("\n" + Trouble.FORGED)
        .doesNotContainPattern("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}&&[^\\n\\t]]");
  }

  @Test
  void aGamesExceptionKeepsItsClassesAndItsStackTrace() {
    assertThat(LOG_OF_CASE.get("throwing update"))
        .contains("diaries/\"ann\\r\\nFORGED")
        .contains("java.lang.IllegalStateException (message withheld)")
        .contains("Caused by: java.lang.NumberFormatException (message withheld)")
        .contains("at dev.escrow.observability.Trouble.blurt");
  }

  @Test
  void aBrokenMetricsListenerDoesNotFloodTheLog() {
    assertThat(LOG_OF_CASE.get("throwing metrics")).containsOnlyOnce("The metrics listener threw");
  }
}
