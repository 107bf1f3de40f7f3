package dev.escrow.testing.dynamodb;

import java.net.URI;

/**
 * A running, empty DynamoDB server that forgets everything when it is closed. It ends with this JVM
 * at the latest. It is thread-safe; starting and closing block the calling thread.
 */
public final class LocalDynamoDb implements AutoCloseable {
  private final URI endpoint;
  private final Runnable stop;

  LocalDynamoDb(URI endpoint, Runnable stop) {
    this.endpoint = endpoint;
    this.stop = stop;
  }

  /**
   * Starts the server that the system property {@code escrow.dynamodb.server} names: {@code
   * dynalite}, the default, or {@code localstack}.
   */
  public static LocalDynamoDb start() {
    String server = System.getProperty("escrow.dynamodb.server", "dynalite");
    return switch (server) {
      case "dynalite" -> dynalite();
      case "localstack" -> localStack();
      default ->
          throw new IllegalArgumentException(
              "escrow.dynamodb.server must be dynalite or localstack, not " + server);
    };
  }

  /**
   * Starts dynalite on a free loopback port. The first call installs it with npm, under {@code
   * ~/.cache/escrow} or the system property {@code escrow.cache}. Several JVMs may do so at once.
   *
   * @throws NodeMissingException if {@code node} or {@code npm} is not on the path
   */
  public static LocalDynamoDb dynalite() {
    return Dynalite.fromSystemProperties().start();
  }

  /** Starts LocalStack. It needs Docker, and {@code testcontainers-localstack} as a dependency. */
  public static LocalDynamoDb localStack() {
    return LocalStack.start();
  }

  /** The address for the client's {@code endpointOverride}. */
  public URI endpoint() {
    return endpoint;
  }

  /** The Region to sign requests for. */
  public String region() {
    return "us-east-1";
  }

  /** A dummy access key id. */
  public String accessKey() {
    return "test";
  }

  /** A dummy secret access key. */
  public String secretKey() {
    return "test";
  }

  /** Stops the server. Closing it again does nothing. */
  @Override
  public void close() {
    stop.run();
  }
}
