package dev.escrow.dynamodb;

import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClientBuilder;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/** The kinds of client that the adapter runs on. */
enum Transport {
  /** The asynchronous client's default. */
  NETTY,
  /** The synchronous client's default. */
  APACHE,
  URL_CONNECTION;

  Client connect(URI endpoint, Consumer<AwsClientBuilder<?, ?>> settings) {
    if (this == NETTY) {
      var builder = Server.clientBuilder().endpointOverride(endpoint);
      settings.accept(builder);
      DynamoDbAsyncClient client = builder.build();
      return new Client(client, table -> DynamoDbStorage.create(client, table), client::listTables);
    }
    DynamoDbClientBuilder builder =
        Server.pointHere(DynamoDbClient.builder()).endpointOverride(endpoint);
    if (this == URL_CONNECTION) {
      builder.httpClientBuilder(UrlConnectionHttpClient.builder());
    }
    settings.accept(builder);
    DynamoDbClient client = builder.build();
    return new Client(
        client,
        table -> DynamoDbStorage.create(client, table),
        () -> CompletableFuture.supplyAsync(client::listTables));
  }

  /**
   * A client of any kind.
   *
   * @param listTables sends a request of the game's own
   */
  record Client(
      SdkAutoCloseable sdk,
      Function<String, DynamoDbStorage> storages,
      Supplier<CompletableFuture<?>> listTables)
      implements AutoCloseable {
    DynamoDbStorage storage(String table) {
      return storages.apply(table);
    }

    @Override
    public void close() {
      sdk.close();
    }
  }
}
