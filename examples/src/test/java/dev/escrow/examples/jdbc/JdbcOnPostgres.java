package dev.escrow.examples.jdbc;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.StorageException;
import dev.escrow.storage.Version;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

/** What H2 cannot show. Its name keeps it out of the usual build: see docs/adapters.md. */
class JdbcOnPostgres {
  private static final Item ITEM = new Item(new Key("p", "s"), new Version(1, 1), Map.of());
  private static final int THREADS = 50;

  private final String url = TestDatabase.emptyOne();

  @BeforeAll
  static void needsPostgres() {
    assertThat(System.getProperty("escrow.postgres.url")).as("-Descrow.postgres.url").isNotNull();
  }

  @Test
  void cancelledStatementsStopWaitingAndLeaveTheirThreadsToABeat() throws Exception {
    try (JdbcStorage storage = JdbcStorage.open(url);
        Connection blocker = DriverManager.getConnection(url);
        Statement lock = blocker.createStatement()) {
      storage.write(ITEM, Condition.ABSENT).join();
      blocker.setAutoCommit(false);
      lock.execute("SELECT * FROM escrow_items FOR UPDATE");
      var stuck =
          Stream.generate(() -> storage.write(ITEM, Condition.exactly(ITEM.version())))
              .limit(THREADS)
              .toList();
      await().atMost(Duration.ofSeconds(20)).until(() -> waitingForLocks() == THREADS);

      stuck.forEach(call -> call.cancel(true));

      Item beat = new Item(new Key("server", "beat"), ITEM.version(), Map.of());
      assertThat(storage.write(beat, Condition.ABSENT).get(5, SECONDS)).isTrue();
      await().atMost(Duration.ofSeconds(5)).until(() -> waitingForLocks() == 0);
      blocker.rollback();
      assertThat(Stream.generate(() -> storage.read(ITEM.key())).limit(THREADS).toList())
          .allSatisfy(read -> assertThat(read.join()).contains(ITEM));
    }
  }

  @RepeatedTest(5)
  void serversThatStartTogetherAllOpenANewTable() throws Exception {
    CyclicBarrier start = new CyclicBarrier(8);
    Callable<Boolean> open =
        () -> {
          start.await();
          try (JdbcStorage storage = JdbcStorage.open(url)) {
            return storage.read(ITEM.key()).join().isEmpty();
          }
        };
    var servers = Executors.newCachedThreadPool();
    try {
      for (var opened : servers.invokeAll(Collections.nCopies(start.getParties(), open))) {
        assertThat(opened.get()).isTrue();
      }
    } finally {
      servers.shutdown();
    }
  }

  @Test
  void aRoleThatCannotCreateTablesOpensOneThatExists() {
    String schema = url.substring(url.lastIndexOf('=') + 1);
    String limited = url + "&options=-c%20role=" + schema;
    TestDatabase.execute(url, "CREATE ROLE " + schema);
    TestDatabase.execute(url, "GRANT USAGE ON SCHEMA " + schema + " TO " + schema);
    assertThatThrownBy(() -> JdbcStorage.open(limited))
        .isInstanceOf(StorageException.class)
        .hasMessageContaining("42501");

    JdbcStorage.open(url).close();
    TestDatabase.execute(url, "GRANT SELECT, INSERT, UPDATE, DELETE ON escrow_items TO " + schema);

    try (JdbcStorage storage = JdbcStorage.open(limited)) {
      assertThat(storage.write(ITEM, Condition.ABSENT).join()).isTrue();
    }
  }

  private int waitingForLocks() throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet count =
            statement.executeQuery(
                "SELECT count(*) FROM pg_stat_activity"
                    + " WHERE wait_event_type = 'Lock' AND query LIKE 'UPDATE escrow_items%'")) {
      count.next();
      return count.getInt(1);
    }
  }
}
