package dev.escrow.benchmarks.rivals;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The item-per-entry peer is at its strongest only if it writes no entry needlessly. */
class SlotsTest {
  private final Slots slots = new Slots();

  @BeforeEach
  void stock() {
    slots.changeTo(List.of("axe", "bow", "bow", "cape"));
  }

  @Test
  void aSaleDeletesOneSlotAndMovesNoOther() {
    assertThat(slots.changeTo(List.of("bow", "bow", "cape")))
        .isEqualTo(new Slots.Changes(Map.of(), List.of(0)));
    assertThat(slots.order()).isEmpty();
  }

  @Test
  void aReplacedEntryIsOneWrite() {
    assertThat(slots.changeTo(List.of("axe", "bow", "dart", "cape")))
        .isEqualTo(new Slots.Changes(Map.of(2, "dart"), List.of()));
  }

  @Test
  void aSortChangesOnlyTheOrder() {
    assertThat(slots.changeTo(List.of("cape", "bow", "bow", "axe")))
        .isEqualTo(new Slots.Changes(Map.of(), List.of()));
    assertThat(slots.order()).containsExactly(0, 3, 0, 1, 0, 2, 0, 0);
  }
}
