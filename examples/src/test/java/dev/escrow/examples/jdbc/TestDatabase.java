package dev.escrow.examples.jdbc;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;

/** H2 in memory, or a new schema on the PostgreSQL that {@code -Descrow.postgres.url} names. */
final class TestDatabase {
  private TestDatabase() {}

  /** Returns the URL of an empty database. */
  static String emptyOne() {
    String name = "test_" + UUID.randomUUID().toString().replace("-", "");
    String postgres = System.getProperty("escrow.postgres.url");
    if (postgres == null) {
      return "jdbc:h2:mem:" + name;
    }
    execute(postgres, "CREATE SCHEMA " + name);
    return postgres + (postgres.contains("?") ? "&" : "?") + "currentSchema=" + name;
  }

  static void execute(String url, String sql) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new AssertionError(sql, e);
    }
  }
}
