package dev.escrow.testing.dynamodb;

import java.io.IOException;

/** Dynalite cannot start, because Node.js or npm is not installed. */
public final class NodeMissingException extends RuntimeException {
  private static final long serialVersionUID = 1;

  NodeMissingException(String program, IOException cause) {
    super(
        "cannot run "
            + program
            + ": the local DynamoDB server needs Node.js 20 or later, with npm, on the PATH"
            + " (https://nodejs.org)",
        cause);
  }
}
