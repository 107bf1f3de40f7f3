package dev.escrow.benchmarks.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TraceTest {
  @Test
  void requestsThatOverlapAreOneRoundTrip() {
    Trace trade = new Trace(List.of(between(12, 20), between(0, 10), between(1, 11)));

    assertThat(trade.requests()).isEqualTo(3);
    assertThat(trade.roundTrips()).isEqualTo(2);
  }

  @Test
  void aSlowRequestDoesNotHideAChainBesideIt() {
    Trace trace = new Trace(List.of(between(0, 100), between(1, 10), between(11, 20)));

    assertThat(trace.roundTrips()).isEqualTo(2);
  }

  private static Exchange between(long start, long end) {
    return new Exchange("PutItem", "", start, end, 0, 1);
  }
}
