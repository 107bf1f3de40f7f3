package dev.escrow.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class OpenTurnsTest {
  private int shortages;
  private long nanos;
  private final OpenTurns turns = new OpenTurns(() -> shortages, () -> nanos);

  @Test
  void onlyATurnThatLongOutlastsAFullHeapIsStranded() {
    int before = turns.begin();
    nanos += Duration.ofMinutes(1).toNanos();
    assertThat(turns.anyStranded()).as("with no shortage").isFalse();

    shortages++;
    turns.begin();
    assertThat(turns.anyStranded()).as("just after one").isFalse();
    nanos += Duration.ofMinutes(1).toNanos();
    assertThat(turns.anyStranded()).as("long after").isTrue();

    turns.end(before);
    assertThat(turns.anyStranded()).as("with only a later turn open").isFalse();
  }
}
