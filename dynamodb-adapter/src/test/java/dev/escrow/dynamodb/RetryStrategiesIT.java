package dev.escrow.dynamodb;

import static dev.escrow.storage.StorageException.Kind.RETRY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.dynamodb.Proxy.Reply;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.core.retry.RetryMode;

/** The ways to configure retries that the oldest supported SDK lacks. */
class RetryStrategiesIT extends ProxiedTest {
  static Stream<Consumer<ClientOverrideConfiguration.Builder>> settings() {
    return Stream.of(
        c -> c.retryStrategy(RetryMode.LEGACY),
        c -> c.retryStrategy(RetryMode.ADAPTIVE_V2),
        c -> c.retryStrategy(AwsRetryStrategy.adaptiveRetryStrategy()),
        c -> c.retryStrategy(strategy -> strategy.maxAttempts(9)));
  }

  @ParameterizedTest
  @MethodSource("settings")
  void aRequestIsSentOnceWhateverTheClientsStrategy(
      Consumer<ClientOverrideConfiguration.Builder> setting) {
    proxy.answer(request -> Reply.THROTTLED);
    try (var own = proxy.clientBuilder().overrideConfiguration(setting).build()) {
      assertFails(DynamoDbStorage.create(own, table).read(KEY), RETRY, "Throughput");
    }

    assertThat(proxy.actions()).containsExactly("GetItem");
  }
}
