package dev.escrow.examples.backend;

import dev.escrow.dynamodb.DynamoDbStorage;
import dev.escrow.examples.game.Quoted;
import dev.escrow.storage.InMemoryStorage;
import dev.escrow.storage.Storage;
import dev.escrow.testing.dynamodb.LocalDynamoDb;
import dev.escrow.testing.dynamodb.NodeMissingException;
import java.io.PrintWriter;
import java.net.URI;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClientBuilder;

/**
 * An open database. Thread-safe; opening and closing block.
 *
 * @param name what to call it, with no credentials in it
 * @param cleanUp what closing does
 */
public record Backend(String name, Storage storage, Runnable cleanUp) implements AutoCloseable {
  /** The table that the examples make for themselves. */
  public static final String TABLE = "escrow-demo";

  /** An empty table in this process. */
  public static Backend inMemory() {
    return new Backend("memory", new InMemoryStorage(), () -> {});
  }

  /** An empty table on a new local DynamoDB server or, with a notice, in memory. */
  public static Backend local(PrintWriter notices) {
    LocalDynamoDb server;
    try {
      server = LocalDynamoDb.dynalite();
    } catch (NodeMissingException e) {
      notices.println("Node.js was not found, so there is no local DynamoDB: running in memory.");
      return inMemory();
    }
    try {
      Backend table = dynamoDb(localClient(server.endpoint()), TABLE, true);
      return new Backend(
          "a local DynamoDB server",
          table.storage,
          () -> {
            table.close();
            server.close();
          });
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  /** A table that exists, or that is created now if {@code create} is set. */
  public static Backend dynamoDb(
      DynamoDbAsyncClientBuilder settings, String table, boolean create) {
    DynamoDbAsyncClient client = settings.build();
    try {
      DynamoDbStorage storage = DynamoDbStorage.create(client, table);
      (create ? storage.createTable() : storage.verify()).join();
      return new Backend("the DynamoDB table " + Quoted.of(table), storage, client::close);
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
  }

  /** Settings for a server on this machine, which takes any Region and credentials. */
  public static DynamoDbAsyncClientBuilder localClient(URI endpoint) {
    return DynamoDbAsyncClient.builder()
        .endpointOverride(endpoint)
        .region(Region.US_EAST_1)
        .credentialsProvider(
            StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")));
  }

  @Override
  public void close() {
    cleanUp.run();
  }
}
