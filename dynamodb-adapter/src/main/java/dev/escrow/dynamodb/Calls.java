package dev.escrow.dynamodb;

/** Makes the calls on one table, and remembers what they have shown about the client. */
final class Calls {
  private final String table;
  private volatile boolean hadCredentials;

  Calls(String table) {
    this.table = table;
  }

  <T> Call<T> start() {
    return new Call<>(this);
  }

  String table() {
    return table;
  }

  /** Whether any request was signed. If so, credentials that are missing now are being renewed. */
  boolean hadCredentials() {
    return hadCredentials;
  }

  void signed() {
    hadCredentials = true;
  }
}
