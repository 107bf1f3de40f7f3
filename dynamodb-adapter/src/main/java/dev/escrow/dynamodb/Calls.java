package dev.escrow.dynamodb;

import java.util.concurrent.Executor;

/** Makes the calls on one table, and remembers what they have shown about the client. */
final class Calls {
  private final String table;
  private final Executor aborts;
  private volatile boolean hadCredentials;

  Calls(String table, Executor aborts) {
    this.table = table;
    this.aborts = aborts;
  }

  /** Its requests are sent once. Core retries, and holds no slot while it backs off. */
  <T> Call<T> start() {
    return new Call<>(this, false);
  }

  /** For a call that the game makes itself, and that core therefore never retries. */
  <T> Call<T> startWithSdkRetries() {
    return new Call<>(this, true);
  }

  String table() {
    return table;
  }

  /** Where the request of a call that ended early is aborted. */
  Executor aborts() {
    return aborts;
  }

  /** Whether any request was signed. If so, credentials that are missing now are being renewed. */
  boolean hadCredentials() {
    return hadCredentials;
  }

  void signed() {
    hadCredentials = true;
  }
}
