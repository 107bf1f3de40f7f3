package dev.escrow.testing.dynamodb;

import org.testcontainers.localstack.LocalStackContainer;

/** The only class that names Testcontainers, which is an optional dependency. */
final class LocalStack {
  /** The last image that starts without a LocalStack account. */
  private static final String IMAGE = "localstack/localstack:4.14.0";

  private LocalStack() {}

  static LocalDynamoDb start() {
    LocalStackContainer container = new LocalStackContainer(IMAGE).withServices("dynamodb");
    container.start();
    return new LocalDynamoDb(container.getEndpoint(), container::stop);
  }
}
