package dev.escrow.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.dynamodb.DynamoDbStorage;
import dev.escrow.micrometer.MicrometerMetrics;
import dev.escrow.testing.dynamodb.LocalDynamoDb;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;

@Timeout(120)
class MetricsSampleIT {
  @Test
  void aRegistryShowsAPurchaseItsBillAndTheServersHealth() {
    MeterRegistry registry = new SimpleMeterRegistry();
    try (LocalDynamoDb server = LocalDynamoDb.start();
        DynamoDbAsyncClient client = RecipesIT.clientOf(server)) {
      var metrics = new MicrometerMetrics(registry);
      var storage = DynamoDbStorage.builder(client, "game").metrics(metrics).build();
      Escrow escrow = Escrow.on(storage).metrics(metrics).build();
      metrics.watch(escrow);

      try (escrow) {
        storage.createTable().join();
        Profile<Hero> hero =
            escrow.store("heroes", Hero.class).template(new Hero(0, 1)).build().load("ann").join();
        hero.redeem("receipt", before -> before.plus(5)).join();
        assertThat(registry.get("escrow.healthy").gauge().value()).isOne();
      }
    }

    assertThat(registry.get("escrow.transactions").tag("outcome", "committed").timer().count())
        .isOne();
    assertThat(registry.get("escrow.capacity").tag("kind", "write").counter().count()).isPositive();
    assertThat(registry.get("escrow.capacity").tag("kind", "read").counter().count()).isPositive();
    assertThat(registry.get("escrow.healthy").gauge().value()).isZero();
  }
}
