package dev.escrow.examples.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One call's use of a pooled connection, which another thread can cut short. */
final class Lease implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
  private static final String QUERY_CANCELLED = "57014";

  private final HikariDataSource pool;
  private final Connection connection;
  private @Nullable PreparedStatement latest;
  private boolean cancelled;
  private boolean closed;

  Lease(HikariDataSource pool) throws SQLException {
    this.pool = pool;
    this.connection = pool.getConnection();
  }

  synchronized PreparedStatement prepare(String sql) throws SQLException {
    if (cancelled) {
      throw new SQLException("the call was cancelled", QUERY_CANCELLED);
    }
    latest = connection.prepareStatement(sql);
    return latest;
  }

  /**
   * Stops the statement in the database, and then drops the connection, which frees the caller's
   * thread even if the database is silent. It may block, and does nothing after {@link #close}.
   */
  synchronized void cancel() {
    if (closed) {
      return;
    }
    cancelled = true;
    try {
      if (latest != null && !latest.isClosed()) {
        latest.cancel();
      }
    } catch (SQLException e) {
      LOG.debug("A statement could not be cancelled", e);
    }
    try {
      connection.abort(Runnable::run);
    } catch (SQLException e) {
      LOG.debug("A connection could not be dropped", e);
    }
  }

  @Override
  public synchronized void close() throws SQLException {
    closed = true;
    if (cancelled) {
      pool.evictConnection(connection);
    }
    connection.close();
  }
}
