package dev.escrow.examples.jdbc;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MINUTES;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Storage;
import dev.escrow.storage.StorageException;
import dev.escrow.storage.StorageException.Kind;
import dev.escrow.storage.Version;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Escrow's {@link Storage} in the table {@code escrow_items} of PostgreSQL or H2. It is
 * thread-safe. JDBC blocks, so calls run and complete on this object's own threads.
 */
public final class JdbcStorage implements Storage, AutoCloseable {
  /** Above the 40 calls that core keeps in flight, so a beat never waits for a save. */
  private static final int CONNECTIONS = 50;

  private static final int WAITING_CALLS = 10_000;
  private static final int ITEM_LIMIT = 400_000;

  /** SQL states that pass: lost connection, rollback, no resources, lock, timeout or shutdown. */
  private static final String PASSING_STATES = "(08|40|53|55|57).*";

  private final HikariDataSource pool;
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          CONNECTIONS, CONNECTIONS, 1, MINUTES, new ArrayBlockingQueue<>(WAITING_CALLS));

  /** Cancelling blocks too. Each running call is cancelled at most once, which bounds these. */
  private final ExecutorService cancellers = Executors.newCachedThreadPool();

  private JdbcStorage(HikariDataSource pool) {
    this.pool = pool;
    threads.allowCoreThreadTimeOut(true);
  }

  /**
   * Connects, and creates the table unless it exists. This blocks.
   *
   * @param url such as {@code jdbc:h2:mem:game} or {@code jdbc:postgresql://host/game?user=escrow}
   */
  public static JdbcStorage open(String url) {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(url);
    config.setMinimumIdle(1);
    config.setMaximumPoolSize(CONNECTIONS);
    if (url.startsWith("jdbc:h2:")) {
      // H2 would otherwise acknowledge a commit before it has written it to its file.
      config.setConnectionInitSql("SET WRITE_DELAY 0");
    } else if (url.startsWith("jdbc:postgresql:")) {
      // A silent database would otherwise hold a cancelled call's thread for ten seconds more.
      config.addDataSourceProperty("cancelSignalTimeout", "1");
    }
    HikariDataSource pool = new HikariDataSource(config);
    try (Lease lease = new Lease(pool)) {
      new ItemTable(lease).createUnlessPresent();
    } catch (SQLException e) {
      pool.close();
      throw failure("open", e);
    }
    return new JdbcStorage(pool);
  }

  @Override
  public CompletableFuture<Optional<Item>> read(Key key) {
    return run("read", table -> table.read(key));
  }

  @Override
  public CompletableFuture<List<Item>> list(String partition, String sortPrefix) {
    return run("list", table -> table.list(partition, sortPrefix));
  }

  @Override
  public CompletableFuture<Boolean> write(Item item, Condition condition) {
    if (item.size() > ITEM_LIMIT) {
      String message = "cannot write " + item.size() + " bytes: the limit is " + ITEM_LIMIT;
      return failedFuture(new StorageException(Kind.REFUSED, message, null));
    }
    return run("write", table -> table.write(item, condition));
  }

  @Override
  public CompletableFuture<Boolean> delete(Key key, Version version) {
    return run("delete", table -> table.delete(key, version));
  }

  @Override
  public CompletableFuture<Item> decide(Proposal proposal) {
    return run("decide", table -> decide(table, proposal));
  }

  /** Compare and swap. It goes round again only when another proposal has got through. */
  private static Item decide(ItemTable table, Proposal proposal) throws SQLException, IOException {
    while (true) {
      Item stored = table.read(proposal.key()).orElse(null);
      Item next = proposal.applyTo(stored);
      Condition unchanged = stored == null ? Condition.ABSENT : Condition.exactly(stored.version());
      if (table.write(next, unchanged)) {
        return next;
      }
    }
  }

  @Override
  public CompletableFuture<Page> scan(
      String partitionPrefix, String sortPrefix, @Nullable String cursor) {
    return run("scan", table -> table.scan(partitionPrefix, sortPrefix, cursor));
  }

  @Override
  public int itemLimit() {
    return ITEM_LIMIT;
  }

  /** Closes the connections. Close every {@code Escrow} on this storage first. */
  @Override
  public void close() {
    threads.shutdown();
    cancellers.shutdown();
    pool.close();
  }

  private <T> CompletableFuture<T> run(String action, Work<T> work) {
    CompletableFuture<T> call = new CompletableFuture<>();
    try {
      // A call that is cancelled while it waits for a thread never starts.
      return call.completeAsync(() -> onConnection(action, work, call), threads);
    } catch (RejectedExecutionException e) {
      return failedFuture(
          threads.isShutdown()
              ? new StorageException(Kind.REFUSED, action + " failed: the storage is closed", e)
              : new StorageException(Kind.RETRY, action + " failed: too many calls wait", e));
    }
  }

  /** Calls that core has given up on must not keep their threads, or none is left for a beat. */
  private <T> T onConnection(String action, Work<T> work, CompletableFuture<T> call) {
    try (Lease lease = new Lease(pool)) {
      if (call.isDone()) {
        throw new CancellationException();
      }
      call.whenComplete(
          (result, failure) -> {
            if (failure != null) {
              cancellers.execute(lease::cancel);
            }
          });
      return work.on(new ItemTable(lease));
    } catch (SQLException e) {
      throw failure(action, e);
    } catch (IOException e) {
      throw new StorageException(Kind.FATAL, action + " failed: a row is damaged", e);
    }
  }

  /** The driver's own message is left to the cause, as it can quote a row. */
  static StorageException failure(String action, SQLException e) {
    String state = String.valueOf(e.getSQLState());
    boolean passes = e instanceof SQLTransientException || state.matches(PASSING_STATES);
    String message = action + " on table escrow_items failed with SQL state " + state;
    return new StorageException(passes ? Kind.RETRY : Kind.FATAL, message, e);
  }

  private interface Work<T> {
    T on(ItemTable table) throws SQLException, IOException;
  }
}
