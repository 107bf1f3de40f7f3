package dev.escrow.examples.chaos;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Random;

/** Kills and pauses servers at random moments, and shows its progress. One thread. */
final class Monkey {
  private final Fleet fleet;
  private final Books books;
  private final PrintWriter out;
  private final Random random = new Random();
  private int pauses;
  private int longPauses;

  Monkey(Fleet fleet, Books books, PrintWriter out) {
    this.fleet = fleet;
    this.books = books;
    this.out = out;
  }

  void run(int kills) {
    long start = System.nanoTime();
    int midTrade = 0;
    for (int kill = 1; kill <= kills; kill++) {
      if (kill % 2 == 1) {
        pauseOne();
      }
      midTrade += fleet.replace(victim()) > 0 ? 1 : 0;
      if (kill % Math.max(1, kills / 20) == 0 || kill == kills) {
        out.printf(
            "%4d s  kills %d/%d (%d in mid-trade)  pauses %d (%d past takeover)  loads %d  commits %d%n",
            Duration.ofNanos(System.nanoTime() - start).toSeconds(),
            kill,
            kills,
            midTrade,
            pauses,
            longPauses,
            books.joins(),
            books.commits());
      }
    }
  }

  /** Every other pause outlasts the takeover time, so the server wakes with stale locks. */
  private void pauseOne() {
    boolean pastTakeover = pauses++ % 2 == 0;
    longPauses += pastTakeover ? 1 : 0;
    double share = pastTakeover ? random.nextDouble(1.5, 2.5) : random.nextDouble(0.1, 0.7);
    victim().pause(Duration.ofMillis((long) (share * Worker.DEAD_AFTER.toMillis())));
  }

  private ServerProcess victim() {
    return fleet.victimAfter(Duration.ofMillis(random.nextInt(400, 2000)), random);
  }
}
