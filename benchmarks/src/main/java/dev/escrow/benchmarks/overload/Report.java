package dev.escrow.benchmarks.overload;

import dev.escrow.benchmarks.rig.Table;
import java.util.ArrayList;
import java.util.List;

/** A run's figures, some of which have targets. */
final class Report {
  private final List<String> figures = new ArrayList<>();
  private boolean holds = true;

  Report note(String name, Object value) {
    figures.add(name + " " + Table.text(value));
    return this;
  }

  Report atMost(String name, Number value, Number limit) {
    return target(
        name, value, value.doubleValue() <= limit.doubleValue(), "at most " + Table.text(limit));
  }

  Report atLeast(String name, Number value, Number limit) {
    return target(
        name, value, value.doubleValue() >= limit.doubleValue(), "at least " + Table.text(limit));
  }

  /** How many calls failed, and why. */
  Report failures(String name, Traffic traffic, long limit) {
    atMost(name, traffic.failed(), limit);
    return traffic.failed() == 0 ? this : note("as", traffic.failures());
  }

  /** Whether every target is met. */
  boolean holds() {
    return holds;
  }

  private Report target(String name, Number value, boolean met, String target) {
    String figure = name + " " + Table.text(value) + " (" + target + ")";
    figures.add(met ? figure : "**" + figure + "**");
    holds &= met;
    return this;
  }

  /** The figures, with those that miss their targets in bold. */
  @Override
  public String toString() {
    return String.join("; ", figures);
  }
}
