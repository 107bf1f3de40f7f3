package dev.escrow.examples.manual;

import com.fasterxml.jackson.databind.JsonNode;
import dev.escrow.Change;
import dev.escrow.ProfileId;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.dynamodb.DynamoDbFeed;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;

/** Turns the table's stream into rows for analytics: who gained or lost how many coins, and why. */
final class CoinFlow {
  /** The transaction's kind and id, with the player, make the key of a row. */
  record Row(LedgerEntry.Kind kind, String id, ProfileId player, Instant time, long coins) {}

  private CoinFlow() {}

  static void handle(JsonNode lambdaEvent, Consumer<Row> upsert) {
    for (JsonNode record : lambdaEvent.path("Records")) {
      DynamoDbFeed.entryOf(record).ifPresent(entry -> addRows(entry, upsert));
    }
  }

  private static void addRows(LedgerEntry entry, Consumer<Row> upsert) {
    for (LedgerEntry.Party party : entry.parties()) {
      for (Change change : party.changes().list()) {
        if (change.path().equals("/coins")) {
          long coins = amount(change.after()) - amount(change.before());
          String id = entry.id().orElseThrow();
          upsert.accept(
              new Row(entry.kind(), id, party.profile().orElseThrow(), entry.time(), coins));
        }
      }
    }
  }

  private static long amount(Optional<String> json) {
    return json.map(Long::parseLong).orElse(0L);
  }
}
