package dev.escrow.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.StorageException;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;

/** Gives each test a new table, reached by a default client through a {@link Proxy}. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class ProxiedTest {
  static final Key KEY = new Key("players#alice", "head");
  static final Item ITEM = new Item(KEY, new Version(1, 1), Map.of("x", new Value.Text("secret")));

  final Proxy proxy = new Proxy();
  final DynamoDbAsyncClient client = proxy.clientBuilder().build();
  private final Transport.Client tested = connect(defaults -> {});
  String table;
  DynamoDbStorage storage;

  @BeforeEach
  final void createTable() {
    proxy.answer(Proxy.Request::forward);
    table = Server.newTable();
    storage = tested.storage(table);
  }

  /** The kind of client beneath {@link #storage} and {@link #connect}. */
  Transport transport() {
    return Transport.NETTY;
  }

  final Transport.Client connect(Consumer<AwsClientBuilder<?, ?>> settings) {
    return transport().connect(proxy.endpoint(), settings);
  }

  @AfterAll
  final void disconnect() {
    client.close();
    tested.close();
    proxy.close();
  }

  static Proposal commit(String attempt) {
    return new Proposal(KEY, attempt, new Value.Text("secret"), 1, 1, 1);
  }

  static Proposal ruling(String attempt) {
    return new Proposal(KEY, attempt, null, 1, 1, 1);
  }

  static StorageException assertFails(
      CompletableFuture<?> call, StorageException.Kind kind, String... words) {
    Throwable thrown = catchThrowable(call::join);
    assertThat(thrown).cause().isInstanceOf(StorageException.class);
    StorageException failure = (StorageException) thrown.getCause();
    assertThat(failure).hasMessageContainingAll(words).hasMessageNotContaining("secret");
    assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(kind);
    return failure;
  }
}
