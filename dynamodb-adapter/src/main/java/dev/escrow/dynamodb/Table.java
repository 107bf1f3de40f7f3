package dev.escrow.dynamodb;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;
import static software.amazon.awssdk.enhanced.dynamodb.mapper.StaticAttributeTags.primaryPartitionKey;
import static software.amazon.awssdk.enhanced.dynamodb.mapper.StaticAttributeTags.primarySortKey;

import dev.escrow.storage.Key;
import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbEnhancedAsyncClient;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.CreateTableRequest;
import software.amazon.awssdk.services.dynamodb.model.CreateTableResponse;
import software.amazon.awssdk.services.dynamodb.model.DescribeTableResponse;
import software.amazon.awssdk.services.dynamodb.model.ResourceInUseException;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;
import software.amazon.awssdk.services.dynamodb.model.TableStatus;

/** The table's schema, its creation, and the check that it is fit for Escrow. */
final class Table {
  private static final String KEYS = "pk (S, HASH), sk (S, RANGE)";
  private static final int POLL_MILLIS = 500;
  private static final int MAX_POLLS = 600;

  /** Looked up by name, because SDKs before 2.30 may lack the field. */
  private static final String CONSISTENCY = "MultiRegionConsistency";

  private final DynamoDbAsyncClient client;
  private final Calls calls;
  private final boolean oneRegionWrites;

  Table(DynamoDbAsyncClient client, Calls calls, boolean oneRegionWrites) {
    this.client = client;
    this.calls = calls;
    this.oneRegionWrites = oneRegionWrites;
  }

  CompletableFuture<Void> create() {
    Call<Void> call = calls.startWithSdkRetries();
    Runnable await = () -> awaitActive(call, this::describe, MAX_POLLS);
    return call.send(
        "CreateTable", this::createTable, none -> await.run(), ResourceInUseException.class, await);
  }

  CompletableFuture<Void> verify() {
    Call<Void> call = calls.start();
    return call.send("DescribeTable", this::describe, found -> accept(call, found.table()));
  }

  /** Without provisioned throughput, the enhanced client asks for on-demand billing. */
  private CompletableFuture<Void> createTable(AwsRequestOverrideConfiguration options) {
    return DynamoDbEnhancedAsyncClient.builder()
        .dynamoDbClient(new ClientWithOptions(client, options))
        .build()
        .table(calls.table(), schema())
        .createTable();
  }

  private static TableSchema<Key> schema() {
    return TableSchema.builder(Key.class)
        .addAttribute(
            String.class,
            key ->
                key.name(Attributes.PARTITION)
                    .getter(Key::partition)
                    .setter((immutable, value) -> {})
                    .tags(primaryPartitionKey()))
        .addAttribute(
            String.class,
            key ->
                key.name(Attributes.SORT)
                    .getter(Key::sort)
                    .setter((immutable, value) -> {})
                    .tags(primarySortKey()))
        .build();
  }

  private CompletableFuture<DescribeTableResponse> describe(
      AwsRequestOverrideConfiguration options) {
    return client.describeTable(
        request -> request.tableName(calls.table()).overrideConfiguration(options));
  }

  private CompletableFuture<DescribeTableResponse> describeAfterPause(
      AwsRequestOverrideConfiguration options) {
    return new CompletableFuture<AwsRequestOverrideConfiguration>()
        .completeOnTimeout(options, POLL_MILLIS, MILLISECONDS)
        .thenComposeAsync(this::describe);
  }

  /** A table can be missing from DescribeTable for a moment after it was created. */
  private void awaitActive(
      Call<Void> call, Call.Request<DescribeTableResponse> poll, int pollsLeft) {
    Runnable again =
        () -> {
          if (pollsLeft == 0) {
            throw new Unfit("the table is not active after five minutes");
          }
          awaitActive(call, this::describeAfterPause, pollsLeft - 1);
        };
    call.send(
        "DescribeTable",
        poll,
        found -> {
          if (found.table().tableStatus() == TableStatus.CREATING) {
            again.run();
          } else {
            accept(call, found.table());
          }
        },
        ResourceNotFoundException.class,
        again);
  }

  private void accept(Call<Void> call, TableDescription found) {
    String keys = keysOf(found);
    if (!keys.equals(KEYS)) {
      throw new Unfit("the table's keys are " + keys + ", and Escrow needs " + KEYS);
    }
    if (found.tableStatus() != TableStatus.ACTIVE && found.tableStatus() != TableStatus.UPDATING) {
      throw new Unfit("the table is " + found.tableStatusAsString() + ", not ACTIVE");
    }
    boolean global = found.globalTableVersion() != null || !found.replicas().isEmpty();
    boolean strong = found.getValueForField(CONSISTENCY, String.class).orElse("").equals("STRONG");
    if (global && !strong && !oneRegionWrites) {
      boolean canTell =
          found.sdkFields().stream().anyMatch(f -> f.memberName().equals(CONSISTENCY));
      throw new Unfit(
          (canTell
                  ? "this is an eventually consistent global table,"
                  : "this is a global table, and it takes AWS SDK 2.30 or later to tell whether it"
                      + " is strongly consistent. Otherwise it is one")
              + " where two Regions can both win a lock or a trade. If every writer uses the same"
              + " Region, say so with DynamoDbStorage.builder(client, table).onlyOneRegionWrites()");
    }
    call.complete(null);
  }

  private static String keysOf(TableDescription table) {
    return table.keySchema().stream()
        .map(
            key ->
                "%s (%s, %s)"
                    .formatted(
                        key.attributeName(),
                        typeOf(table, key.attributeName()),
                        key.keyTypeAsString()))
        .sorted()
        .collect(joining(", "));
  }

  private static String typeOf(TableDescription table, String attribute) {
    return table.attributeDefinitions().stream()
        .filter(defined -> defined.attributeName().equals(attribute))
        .map(AttributeDefinition::attributeTypeAsString)
        .collect(joining());
  }

  /** The enhanced client takes no options for a request, so they are added beneath it. */
  private record ClientWithOptions(
      DynamoDbAsyncClient client, AwsRequestOverrideConfiguration options)
      implements DynamoDbAsyncClient {
    @Override
    public CompletableFuture<CreateTableResponse> createTable(CreateTableRequest request) {
      return client.createTable(request.toBuilder().overrideConfiguration(options).build());
    }

    @Override
    public String serviceName() {
      return client.serviceName();
    }

    @Override
    public void close() {}
  }
}
