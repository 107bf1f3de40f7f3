package dev.escrow.testing;

/**
 * What a cluster's table has been asked, and what DynamoDB would bill for it. Immutable.
 *
 * @param requests every request that reached the table
 * @param throttled those of them that it throttled, which cost no units
 */
public record Usage(long requests, long throttled, long writeUnits, long readUnits) {
  static final Usage NONE = new Usage(0, 0, 0, 0);

  /** What is left without the other, such as what was used since an earlier reading. */
  public Usage minus(Usage other) {
    return new Usage(
        requests - other.requests,
        throttled - other.throttled,
        writeUnits - other.writeUnits,
        readUnits - other.readUnits);
  }

  Usage plus(Usage other) {
    return new Usage(
        requests + other.requests,
        throttled + other.throttled,
        writeUnits + other.writeUnits,
        readUnits + other.readUnits);
  }
}
