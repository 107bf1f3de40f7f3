package dev.escrow.dynamodb;

import static java.util.Objects.requireNonNull;

import dev.escrow.Metrics;
import dev.escrow.internal.text.Redaction;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Storage;
import dev.escrow.storage.StorageException;
import dev.escrow.storage.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.ConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemResponse;
import software.amazon.awssdk.services.dynamodb.model.PutItemResponse;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

/**
 * Escrow's {@link Storage} on one DynamoDB table, through a client that the caller owns and closes.
 *
 * <p>It is thread-safe. Core does the retrying, so each request is sent once, whatever retries the
 * client has; only {@link #createTable} uses those. Futures complete on the threads that do the
 * I/O, and fail with a {@link StorageException} that names the IAM action, the table, and any
 * request id and throttling reason. Cancelling one aborts its request. A key or an item over
 * DynamoDB's limits is never sent.
 */
public final class DynamoDbStorage implements Storage {
  private static final Logger LOG = LoggerFactory.getLogger(DynamoDbStorage.class);

  private final DynamoDbAsyncClient client;
  private final Calls calls;
  private final Table table;
  private final @Nullable Metrics metrics;

  private DynamoDbStorage(Builder builder) {
    client = builder.client;
    metrics = builder.metrics;
    calls = new Calls(builder.table, builder.aborts);
    table = new Table(client, calls, builder.oneRegionWrites);
  }

  /** Returns the storage on this table, given by name or ARN. It sends nothing yet. */
  public static DynamoDbStorage create(DynamoDbAsyncClient client, String table) {
    return builder(client, table).build();
  }

  /**
   * Returns the storage on the synchronous client, which needs no Netty. Its methods still do not
   * block: each request in flight takes one of at most 256 daemon threads, and beats have their
   * own.
   */
  public static DynamoDbStorage create(DynamoDbClient client, String table) {
    return builder(client, table).build();
  }

  /** As {@link #create(DynamoDbAsyncClient, String)}, with options. */
  public static Builder builder(DynamoDbAsyncClient client, String table) {
    return new Builder(client, Runnable::run, table);
  }

  /** As {@link #create(DynamoDbClient, String)}, with options. */
  public static Builder builder(DynamoDbClient client, String table) {
    ThreadedClient threaded = new ThreadedClient(requireNonNull(client, "client"));
    return new Builder(threaded, threaded.aborts(), table);
  }

  /**
   * Creates the table with on-demand billing unless it exists, waits until it is active, and checks
   * it as {@link #verify} does. Several servers may call this at once.
   */
  public CompletableFuture<Void> createTable() {
    return table.create();
  }

  /**
   * Fails if the table is missing, has other keys, or is an eventually consistent global table and
   * {@link Builder#onlyOneRegionWrites} was not stated.
   */
  @Override
  public CompletableFuture<Void> verify() {
    return table.verify();
  }

  @Override
  public CompletableFuture<Optional<Item>> read(Key key) {
    Call<Optional<Item>> call = calls.start();
    return call.send(
        "GetItem",
        options -> client.getItem(requestsWith(options).read(key)),
        found -> {
          report(found.consumedCapacity(), false);
          call.complete(
              found.hasItem() ? Optional.of(Attributes.toItem(found.item())) : Optional.empty());
        });
  }

  @Override
  public CompletableFuture<List<Item>> list(String partition, String sortPrefix) {
    return listFrom(calls.start(), partition, sortPrefix, null, new ArrayList<>());
  }

  private Call<List<Item>> listFrom(
      Call<List<Item>> call,
      String partition,
      String sortPrefix,
      @Nullable Map<String, AttributeValue> after,
      List<Item> found) {
    return call.send(
        "Query",
        options -> client.query(requestsWith(options).list(partition, sortPrefix, after)),
        page -> {
          report(page.consumedCapacity(), false);
          page.items().forEach(item -> found.add(Attributes.toItem(item)));
          if (page.lastEvaluatedKey().isEmpty()) {
            call.complete(found);
          } else {
            listFrom(call, partition, sortPrefix, page.lastEvaluatedKey(), found);
          }
        });
  }

  @Override
  public CompletableFuture<Boolean> write(Item item, Condition condition) {
    return conditional(
        "PutItem",
        requests -> client.putItem(requests.write(item, condition)),
        PutItemResponse::consumedCapacity);
  }

  @Override
  public CompletableFuture<Boolean> delete(Key key, Version version) {
    return conditional(
        "DeleteItem",
        requests -> client.deleteItem(requests.delete(key, version)),
        DeleteItemResponse::consumedCapacity);
  }

  private <R> Call<Boolean> conditional(
      String action,
      Function<Requests, CompletableFuture<R>> request,
      Function<R, ConsumedCapacity> bill) {
    Call<Boolean> call = calls.start();
    return call.send(
        action,
        options -> request.apply(requestsWith(options)),
        response -> {
          report(bill.apply(response), true);
          call.complete(true);
        },
        ConditionalCheckFailedException.class,
        () -> call.complete(false));
  }

  /** One UpdateItem, and a second only for a commit that was ruled out or met an erased entry. */
  @Override
  public CompletableFuture<Item> decide(Proposal proposal) {
    Call<Item> call = calls.start();
    Runnable explain = () -> explainRejection(call, proposal.key());
    Runnable lose = () -> update(call, requests -> requests.lose(proposal), explain);
    return update(
        call, requests -> requests.decide(proposal), proposal.entry() == null ? explain : lose);
  }

  private Call<Item> update(
      Call<Item> call, Function<Requests, UpdateItemRequest> request, Runnable ifNot) {
    return call.send(
        "UpdateItem",
        options -> client.updateItem(request.apply(requestsWith(options))),
        updated -> {
          report(updated.consumedCapacity(), true);
          call.complete(Attributes.toItem(updated.attributes()));
        },
        ConditionalCheckFailedException.class,
        ifNot);
  }

  /** Every update was turned away: the record is damaged, or was pruned between two of them. */
  private void explainRejection(Call<Item> call, Key key) {
    call.send(
        "GetItem",
        options -> client.getItem(requestsWith(options).read(key)),
        found -> {
          report(found.consumedCapacity(), false);
          if (found.hasItem()) {
            Map<String, ?> fields = Attributes.toItem(found.item()).fields();
            if (fields.containsKey(Proposal.ENTRY) && !fields.containsKey(Proposal.WINNER)) {
              throw Attributes.damaged(key, "it has an entry but no winner");
            }
          }
          call.fail(StorageException.Kind.RETRY, "UpdateItem", "the record changed meanwhile");
        });
  }

  @Override
  public CompletableFuture<Page> scan(
      String partitionPrefix, String sortPrefix, @Nullable String cursor) {
    return scanPage(partitionPrefix, sortPrefix, cursor, null);
  }

  @Override
  public CompletableFuture<Page> scan(
      String partitionPrefix, String sortPrefix, @Nullable String cursor, int limit) {
    return scanPage(partitionPrefix, sortPrefix, cursor, limit);
  }

  private CompletableFuture<Page> scanPage(
      String partitionPrefix, String sortPrefix, @Nullable String cursor, @Nullable Integer limit) {
    Call<Page> call = calls.start();
    return call.send(
        "Scan",
        options ->
            client.scan(requestsWith(options).scan(partitionPrefix, sortPrefix, cursor, limit)),
        page -> {
          report(page.consumedCapacity(), false);
          Map<String, AttributeValue> last = page.lastEvaluatedKey();
          String next = last.isEmpty() ? null : Cursors.of(Attributes.toKey(last));
          List<Item> items = page.items().stream().map(Attributes::toScannedItem).toList();
          ConsumedCapacity used = page.consumedCapacity();
          call.complete(
              used == null || used.capacityUnits() == null
                  ? new Page(items, next)
                  : new Page(items, next, used.capacityUnits()));
        });
  }

  @Override
  public int itemLimit() {
    return Limits.ITEM_BYTES;
  }

  private Requests requestsWith(AwsRequestOverrideConfiguration options) {
    ReturnConsumedCapacity capacity = metrics == null ? null : ReturnConsumedCapacity.TOTAL;
    return new Requests(calls.table(), capacity, options);
  }

  private void report(@Nullable ConsumedCapacity used, boolean write) {
    if (metrics == null || used == null || used.capacityUnits() == null) {
      return;
    }
    try {
      metrics.capacityUsed(write ? 0 : used.capacityUnits(), write ? used.capacityUnits() : 0);
    } catch (Throwable e) {
      LOG.warn("The metrics listener threw", Redaction.forLog(e));
    }
  }

  /** Options of a {@link DynamoDbStorage}. It is not thread-safe. */
  public static final class Builder {
    private final DynamoDbAsyncClient client;
    private final Executor aborts;
    private final String table;
    private @Nullable Metrics metrics;
    private boolean oneRegionWrites;

    private Builder(DynamoDbAsyncClient client, Executor aborts, String table) {
      this.aborts = aborts;
      this.client = requireNonNull(client, "client");
      this.table = requireNonNull(table, "table");
      if (table.isBlank()) {
        throw new IllegalArgumentException("the table's name is empty");
      }
    }

    /**
     * Reports what DynamoDB bills to {@link Metrics#capacityUsed}, on the threads that do the I/O.
     * DynamoDB also bills a write whose condition fails, but gives no figure for it.
     */
    public Builder metrics(Metrics metrics) {
      this.metrics = requireNonNull(metrics, "metrics");
      return this;
    }

    /**
     * States that every writer of this table uses the same Region. Without it, an eventually
     * consistent global table is refused, because each Region checks conditions by itself.
     */
    public Builder onlyOneRegionWrites() {
      this.oneRegionWrites = true;
      return this;
    }

    /**
     * Returns the storage. It sends nothing yet.
     *
     * @throws IllegalStateException if the AWS SDK is older than 2.25
     */
    public DynamoDbStorage build() {
      SdkVersion.check();
      return new DynamoDbStorage(this);
    }
  }
}
