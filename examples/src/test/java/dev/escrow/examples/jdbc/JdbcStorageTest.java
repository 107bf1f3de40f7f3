package dev.escrow.examples.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.StorageException;
import dev.escrow.storage.StorageException.Kind;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JdbcStorageTest {
  private static final Item ITEM =
      new Item(new Key("p", "s"), new Version(1, 1), Map.of("x", new Value.Whole(1)));

  @Test
  void anAcknowledgedWriteSurvivesAnAbruptStopOfH2(@TempDir Path folder) {
    String url = "jdbc:h2:" + folder.resolve("game");
    try (JdbcStorage storage = JdbcStorage.open(url)) {
      storage.write(ITEM, Condition.ABSENT).join();
      TestDatabase.execute(url, "SHUTDOWN IMMEDIATELY");
    }

    try (JdbcStorage storage = JdbcStorage.open(url)) {
      assertThat(storage.read(ITEM.key()).join()).contains(ITEM);
    }
  }

  @Test
  void aDamagedRowAMissingTableAndAClosedStorageAreNotWorthRetrying() {
    String url = TestDatabase.emptyOne();
    JdbcStorage storage = JdbcStorage.open(url);
    try (storage) {
      storage.write(ITEM, Condition.ABSENT).join();

      TestDatabase.execute(url, "UPDATE escrow_items SET fields = pk");
      assertFails(storage.read(ITEM.key()), Kind.FATAL, "damaged");
      TestDatabase.execute(url, "DROP TABLE escrow_items");
      assertFails(storage.read(ITEM.key()), Kind.FATAL, "escrow_items");
    }
    assertFails(storage.read(ITEM.key()), Kind.REFUSED, "closed");
  }

  @ParameterizedTest
  @CsvSource({"08006, RETRY", "40001, RETRY", "53300, RETRY", "57P01, RETRY", "42501, FATAL"})
  void failuresAreSortedBySqlState(String state, Kind kind) {
    StorageException failure = JdbcStorage.failure("write", new SQLException("secret", state));

    assertThat(failure.kind()).isEqualTo(kind);
    assertThat(failure).hasMessageContainingAll("write", state).hasMessageNotContaining("secret");
  }

  private static void assertFails(CompletableFuture<?> call, Kind kind, String word) {
    assertThatThrownBy(call::join)
        .cause()
        .hasMessageContaining(word)
        .isInstanceOfSatisfying(
            StorageException.class, failure -> assertThat(failure.kind()).isEqualTo(kind));
  }
}
