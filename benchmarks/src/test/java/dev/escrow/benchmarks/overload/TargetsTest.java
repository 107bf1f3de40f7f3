package dev.escrow.benchmarks.overload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.testing.Limits;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Time is virtual here, so a figure is the same on every machine. */
class TargetsTest {
  @ParameterizedTest
  @EnumSource
  void everyTargetHoldsAtTheUsualSize(Scenario scenario) {
    Report report = scenario.play(1, scenario.sizes().get(0), Limits.dynamoDb());

    assertThat(report.holds()).as("%s: %s", scenario, report).isTrue();
  }
}
