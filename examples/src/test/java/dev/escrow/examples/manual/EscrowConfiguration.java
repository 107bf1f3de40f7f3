package dev.escrow.examples.manual;

import dev.escrow.Escrow;
import dev.escrow.ProfileStore;
import dev.escrow.dynamodb.DynamoDbStorage;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;

@Configuration
class EscrowConfiguration {
  @Bean // Spring closes it before the client that it depends on
  Escrow escrow(DynamoDbAsyncClient client, @Value("${escrow.table}") String table) {
    DynamoDbStorage storage = DynamoDbStorage.create(client, table);
    storage.verify().join(); // a missing table stops the start-up, not the first player
    return Escrow.on(storage).build();
  }

  @Bean
  ProfileStore<Hero> heroes(Escrow escrow) {
    return escrow.store("heroes", Hero.class).template(new Hero(100, 1)).build();
  }
}
