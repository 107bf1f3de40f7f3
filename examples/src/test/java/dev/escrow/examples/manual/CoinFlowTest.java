package dev.escrow.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CoinFlowTest {
  private static final Path EVENT =
      Path.of("../dynamodb-adapter/src/test/resources/stream-records.json");

  @Test
  void tradesOnlyMoveCoinsAndAnEventThatComesTwiceCountsOnce() throws IOException {
    JsonNode event = new ObjectMapper().readTree(EVENT.toFile());
    Set<CoinFlow.Row> warehouse = new HashSet<>();

    CoinFlow.handle(event, warehouse::add);
    CoinFlow.handle(event, warehouse::add);

    assertThat(warehouse)
        .map(row -> row.id() + " " + row.player().key() + " " + row.coins())
        .containsExactlyInAnyOrder(
            "sale alice 30",
            "sale bob -30",
            "second-try alice -30",
            "second-try bob 30",
            "order bob 500");
  }
}
