package dev.escrow.benchmarks.peers;

import com.amazonaws.services.dynamodbv2.AcquireLockOptions;
import com.amazonaws.services.dynamodbv2.AmazonDynamoDBLockClient;
import com.amazonaws.services.dynamodbv2.AmazonDynamoDBLockClientOptions;
import com.amazonaws.services.dynamodbv2.CreateDynamoDBTableOptions;
import com.amazonaws.services.dynamodbv2.LockItem;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.ProvisionedThroughput;

/** Takes one lock on "acquire" and frees it on "release", with the lock client's defaults. */
public final class LockClientPeer {
  private static final String TABLE = "locks";

  private LockClientPeer() {}

  /** Takes an endpoint. */
  public static void main(String[] arguments) {
    DynamoDbClient dynamo =
        DynamoDbClient.builder()
            .endpointOverride(URI.create(arguments[0]))
            .region(Region.US_EAST_1)
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
            .build();
    if (!dynamo.listTables().tableNames().contains(TABLE)) {
      ProvisionedThroughput any =
          ProvisionedThroughput.builder().readCapacityUnits(10L).writeCapacityUnits(10L).build();
      AmazonDynamoDBLockClient.createLockTableInDynamoDB(
          CreateDynamoDBTableOptions.builder(dynamo, any, TABLE).build());
    }
    AmazonDynamoDBLockClient locks =
        new AmazonDynamoDBLockClient(
            AmazonDynamoDBLockClientOptions.builder(dynamo, TABLE)
                .withOwnerName(UUID.randomUUID().toString())
                .build());
    List<LockItem> held = new ArrayList<>();
    Lines.serve(
        line -> {
          if (line.equals("acquire")) {
            held.add(locks.acquireLock(AcquireLockOptions.builder("player").build()));
          } else {
            held.forEach(locks::releaseLock);
            held.clear();
          }
        });
  }
}
