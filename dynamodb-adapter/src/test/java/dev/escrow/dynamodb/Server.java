package dev.escrow.dynamodb;

import dev.escrow.testing.dynamodb.LocalDynamoDb;
import java.util.UUID;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClientBuilder;

/** The server that all integration tests of a JVM share, each with tables of its own. */
final class Server {
  static final LocalDynamoDb LOCAL = LocalDynamoDb.start();
  static final DynamoDbAsyncClient CLIENT = clientBuilder().build();

  private Server() {}

  static DynamoDbAsyncClientBuilder clientBuilder() {
    return pointHere(DynamoDbAsyncClient.builder().httpClientBuilder(new SteadyNetty.Builder()));
  }

  static <B extends AwsClientBuilder<B, ?>> B pointHere(B builder) {
    return builder
        .endpointOverride(LOCAL.endpoint())
        .region(Region.of(LOCAL.region()))
        .credentialsProvider(
            StaticCredentialsProvider.create(
                AwsBasicCredentials.create(LOCAL.accessKey(), LOCAL.secretKey())));
  }

  static String unusedName() {
    return "test-" + UUID.randomUUID();
  }

  static String newTable() {
    String name = unusedName();
    DynamoDbStorage.create(CLIENT, name).createTable().join();
    return name;
  }
}
