package dev.escrow.dynamodb;

import dev.escrow.internal.format.Beat;
import dev.escrow.internal.runtime.BoundedExecutor;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.CreateTableRequest;
import software.amazon.awssdk.services.dynamodb.model.CreateTableResponse;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemResponse;
import software.amazon.awssdk.services.dynamodb.model.DescribeTableRequest;
import software.amazon.awssdk.services.dynamodb.model.DescribeTableResponse;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.GetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.PutItemResponse;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanResponse;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemResponse;

/**
 * The synchronous client behind the asynchronous one's interface, for the requests that the adapter
 * sends. Each request in flight takes a daemon thread. Threads start on demand and end after an
 * idle minute, so there is nothing to close.
 *
 * <p>Beats and aborts have threads of their own, because both matter most when every other thread
 * is waiting for DynamoDB.
 */
final class ThreadedClient implements DynamoDbAsyncClient {
  static final int REQUEST_THREADS = 256;
  static final int MAX_WAITING = 10_000;

  private static final int BEAT_THREADS = 8;

  private final DynamoDbClient client;
  private final Executor threads = Executors.newCachedThreadPool(ThreadedClient::newThread);
  private final BoundedExecutor requests = new BoundedExecutor(threads, REQUEST_THREADS);
  private final BoundedExecutor beats = new BoundedExecutor(threads, BEAT_THREADS);
  private final BoundedExecutor aborts = new BoundedExecutor(threads, REQUEST_THREADS);

  ThreadedClient(DynamoDbClient client) {
    this.client = client;
  }

  /** Where to abort a request, since closing a blocking connection can wait for its reader. */
  Executor aborts() {
    return aborts;
  }

  @Override
  public CompletableFuture<GetItemResponse> getItem(GetItemRequest request) {
    return send(requests, () -> client.getItem(request));
  }

  @Override
  public CompletableFuture<QueryResponse> query(QueryRequest request) {
    return send(requests, () -> client.query(request));
  }

  @Override
  public CompletableFuture<ScanResponse> scan(ScanRequest request) {
    return send(requests, () -> client.scan(request));
  }

  @Override
  public CompletableFuture<PutItemResponse> putItem(PutItemRequest request) {
    boolean isBeat = Attributes.toKey(request.item()).sort().equals(Beat.SORT);
    return send(isBeat ? beats : requests, () -> client.putItem(request));
  }

  @Override
  public CompletableFuture<UpdateItemResponse> updateItem(UpdateItemRequest request) {
    return send(requests, () -> client.updateItem(request));
  }

  @Override
  public CompletableFuture<DeleteItemResponse> deleteItem(DeleteItemRequest request) {
    return send(requests, () -> client.deleteItem(request));
  }

  @Override
  public CompletableFuture<CreateTableResponse> createTable(CreateTableRequest request) {
    return send(requests, () -> client.createTable(request));
  }

  @Override
  public CompletableFuture<DescribeTableResponse> describeTable(DescribeTableRequest request) {
    return send(requests, () -> client.describeTable(request));
  }

  @Override
  public String serviceName() {
    return client.serviceName();
  }

  /** The game owns the client, and closes it. */
  @Override
  public void close() {}

  private static <R> CompletableFuture<R> send(BoundedExecutor lane, Supplier<R> request) {
    if (lane.backlog() >= MAX_WAITING) {
      throw new RejectedExecutionException(MAX_WAITING + " requests are waiting for a thread");
    }
    return CompletableFuture.supplyAsync(request, lane);
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "escrow-dynamodb");
    thread.setDaemon(true);
    return thread;
  }
}
