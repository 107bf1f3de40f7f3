package dev.escrow.benchmarks.wire;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** The exchanges of one measurement. Immutable. */
public record Trace(List<Exchange> exchanges) {
  public Trace only(Predicate<Exchange> wanted) {
    return new Trace(exchanges.stream().filter(wanted).toList());
  }

  /** Leaves out what a server sends however many profiles it holds. */
  public Trace withoutPresence() {
    return only(exchange -> !exchange.isPresence());
  }

  public int requests() {
    return exchanges.size();
  }

  public double readUnits() {
    return exchanges.stream().mapToDouble(Exchange::readUnits).sum();
  }

  public double writeUnits() {
    return exchanges.stream().mapToDouble(Exchange::writeUnits).sum();
  }

  /** The longest chain of requests in which each starts after the one before it has ended. */
  public int roundTrips() {
    List<Exchange> byEnd = new ArrayList<>(exchanges);
    byEnd.sort(Comparator.comparingLong(Exchange::end));
    int trips = 0;
    long free = 0;
    for (Exchange exchange : byEnd) {
      if (trips == 0 || exchange.start() - free >= 0) {
        trips++;
        free = exchange.end();
      }
    }
    return trips;
  }
}
