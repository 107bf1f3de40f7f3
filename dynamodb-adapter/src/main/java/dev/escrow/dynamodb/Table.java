package dev.escrow.dynamodb;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;
import static software.amazon.awssdk.enhanced.dynamodb.mapper.StaticAttributeTags.primaryPartitionKey;
import static software.amazon.awssdk.enhanced.dynamodb.mapper.StaticAttributeTags.primarySortKey;

import dev.escrow.storage.Key;
import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbAsyncTable;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbEnhancedAsyncClient;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.CreateTableRequest;
import software.amazon.awssdk.services.dynamodb.model.CreateTableResponse;
import software.amazon.awssdk.services.dynamodb.model.DescribeTableRequest;
import software.amazon.awssdk.services.dynamodb.model.DescribeTableResponse;
import software.amazon.awssdk.services.dynamodb.model.MultiRegionConsistency;
import software.amazon.awssdk.services.dynamodb.model.ResourceInUseException;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;
import software.amazon.awssdk.services.dynamodb.model.TableStatus;

/** The table's schema, its creation, and the check that it is fit for Escrow. */
final class Table {
  private static final String KEYS = "pk (S, HASH), sk (S, RANGE)";
  private static final int POLL_MILLIS = 500;
  private static final int MAX_POLLS = 600;

  private static final TableSchema<Key> SCHEMA =
      TableSchema.builder(Key.class)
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

  private final DynamoDbAsyncClient client;
  private final String name;
  private final boolean oneRegionWrites;

  Table(DynamoDbAsyncClient client, String name, boolean oneRegionWrites) {
    this.client = client;
    this.name = name;
    this.oneRegionWrites = oneRegionWrites;
  }

  /** Without provisioned throughput, the enhanced client asks for on-demand billing. */
  CompletableFuture<Void> create() {
    Call<Void> call = new Call<>(name);
    Runnable await = () -> awaitActive(call, MAX_POLLS);
    return call.send(
        "CreateTable",
        tableFor(call)::createTable,
        none -> await.run(),
        ResourceInUseException.class,
        await);
  }

  CompletableFuture<Void> verify() {
    Call<Void> call = new Call<>(name);
    return call.send(
        "DescribeTable", tableFor(call)::describeTable, found -> accept(call, found.table()));
  }

  private DynamoDbAsyncTable<Key> tableFor(Call<?> call) {
    DynamoDbAsyncClient abortable = new AbortableClient(client, Abort.with(call));
    return DynamoDbEnhancedAsyncClient.builder()
        .dynamoDbClient(abortable)
        .build()
        .table(name, SCHEMA);
  }

  /** A table can be missing from DescribeTable for a moment after it was created. */
  private void awaitActive(Call<Void> call, int pollsLeft) {
    Runnable again =
        () -> {
          if (pollsLeft == 0) {
            throw new Unfit("the table is not active after five minutes");
          }
          CompletableFuture.delayedExecutor(POLL_MILLIS, MILLISECONDS)
              .execute(() -> awaitActive(call, pollsLeft - 1));
        };
    call.send(
        "DescribeTable",
        tableFor(call)::describeTable,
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
    boolean strong = found.multiRegionConsistency() == MultiRegionConsistency.STRONG;
    if (global && !strong && !oneRegionWrites) {
      throw new Unfit(
          "this is an eventually consistent global table, where two Regions can both win a lock or"
              + " a trade. If every writer uses the same Region, say so with"
              + " DynamoDbStorage.builder(client, table).onlyOneRegionWrites()");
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
  private record AbortableClient(
      DynamoDbAsyncClient client, AwsRequestOverrideConfiguration options)
      implements DynamoDbAsyncClient {
    @Override
    public CompletableFuture<CreateTableResponse> createTable(CreateTableRequest request) {
      return client.createTable(request.toBuilder().overrideConfiguration(options).build());
    }

    @Override
    public CompletableFuture<DescribeTableResponse> describeTable(DescribeTableRequest request) {
      return client.describeTable(request.toBuilder().overrideConfiguration(options).build());
    }

    @Override
    public String serviceName() {
      return client.serviceName();
    }

    @Override
    public void close() {}
  }
}
