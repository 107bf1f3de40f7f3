package dev.escrow.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Escrow;
import dev.escrow.Metrics;
import dev.escrow.testing.dynamodb.LocalDynamoDb;
import java.util.concurrent.atomic.DoubleAdder;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;

/** The manual's samples of setting up a client and a table. */
class SetupIT {
  @Test
  void aServerRunsOnALocalTableAndReportsItsBill() {
    DoubleAdder written = new DoubleAdder();
    Metrics metrics =
        new Metrics() {
          @Override
          public void capacityUsed(double readUnits, double writeUnits) {
            written.add(writeUnits);
          }
        };

    try (LocalDynamoDb server = LocalDynamoDb.start();
        DynamoDbAsyncClient client = clientOf(server)) {
      DynamoDbStorage storage = DynamoDbStorage.builder(client, "game").metrics(metrics).build();
      storage.createTable().join();

      try (Escrow escrow = Escrow.on(storage).build()) {
        assertThat(Player.storeOn(escrow).load("alice").join().get().coins()).isEqualTo(100);
      }
    }
    assertThat(written.sum()).isPositive();
  }

  static DynamoDbAsyncClient clientOf(LocalDynamoDb server) {
    var credentials = AwsBasicCredentials.create(server.accessKey(), server.secretKey());
    return DynamoDbAsyncClient.builder()
        .endpointOverride(server.endpoint())
        .region(Region.of(server.region()))
        .credentialsProvider(StaticCredentialsProvider.create(credentials))
        .build();
  }
}
