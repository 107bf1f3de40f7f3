package dev.escrow.benchmarks.wire;

/**
 * One request and its answer.
 *
 * @param subject the key that it names
 * @param start when it arrived, by {@link System#nanoTime()}
 * @param end when it was answered
 */
public record Exchange(
    String operation, String subject, long start, long end, double readUnits, double writeUnits) {
  /** Whether this is a server's beat, its look for requests, or a request to it. */
  public boolean isPresence() {
    return subject.contains("server#");
  }
}
