package dev.escrow.examples.tablecheck;

import java.io.PrintWriter;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints and counts the checks as they end. Thread-safe. */
final class Results {
  private final PrintWriter out;
  private int passed;
  private int skipped;
  private int failed;

  Results(PrintWriter out) {
    this.out = out;
  }

  synchronized void add(String check, @Nullable Throwable failure) {
    if (failure == null) {
      passed++;
      out.println("ok       " + check);
    } else if (Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(Namespace.ScanRefused.class::isInstance)) {
      skipped++;
      out.println("skipped  " + check + ", from its first scan on");
    } else {
      failed++;
      out.printf("FAILED   %s: %.500s%n", check, failure);
    }
    out.flush();
  }

  synchronized boolean anyFailed() {
    return failed > 0;
  }

  @Override
  public synchronized String toString() {
    return "%d passed, %d skipped, %d failed.".formatted(passed, skipped, failed);
  }
}
