package dev.escrow.examples.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Storage.Page;
import dev.escrow.storage.Version;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The SQL. Each method is one statement, which commits by itself.
 *
 * <p>Keys are stored as bytes, so that no collation equates two of them and NUL is allowed. The
 * primary key holds the partition's hash, as the longest keys overflow a PostgreSQL index entry.
 */
record ItemTable(Lease lease) {
  private static final String DUPLICATE_KEY = "23505";
  private static final String NO_SUCH_TABLE = "42P01|42S0[234]";
  private static final int PAGE_ITEMS = 50;
  private static final int TIMEOUT_SECONDS = 30;
  private static final HexFormat HEX = HexFormat.of();

  /**
   * PostgreSQL's IF NOT EXISTS still needs the right to create, and fails if another server is
   * creating the table too. So what counts is whether the table is there, before and after.
   */
  void createUnlessPresent() throws SQLException {
    if (exists()) {
      return;
    }
    try {
      create();
    } catch (SQLException e) {
      if (!exists()) {
        throw e;
      }
    }
  }

  private boolean exists() throws SQLException {
    try (PreparedStatement statement = prepare("SELECT 1 FROM escrow_items WHERE 1 = 0")) {
      return statement.execute();
    } catch (SQLException e) {
      if (String.valueOf(e.getSQLState()).matches(NO_SUCH_TABLE)) {
        return false;
      }
      throw e;
    }
  }

  private void create() throws SQLException {
    update(
        """
        CREATE TABLE IF NOT EXISTS escrow_items (
          pk_hash BYTEA, sk BYTEA, pk BYTEA NOT NULL,
          epoch BIGINT NOT NULL, seq BIGINT NOT NULL, fields BYTEA NOT NULL,
          PRIMARY KEY (pk_hash, sk))""");
  }

  Optional<Item> read(Key key) throws SQLException, IOException {
    return select("pk_hash = ? AND sk = ?", hash(key.partition()), utf8(key.sort())).stream()
        .findFirst();
  }

  List<Item> list(String partition, String prefix) throws SQLException, IOException {
    return select("pk_hash = ? AND sk BETWEEN ? AND ?", hash(partition), utf8(prefix), end(prefix));
  }

  /** The database checks the condition and writes in one step: that is what keeps items safe. */
  boolean write(Item item, Condition condition) throws SQLException, IOException {
    byte[] partition = hash(item.key().partition());
    byte[] sort = utf8(item.key().sort());
    byte[] fields = FieldCodec.encode(item.fields());
    Version version = item.version();
    if (condition instanceof Condition.Between range) {
      return update(
          "UPDATE escrow_items SET epoch = ?, seq = ?, fields = ?"
              + " WHERE pk_hash = ? AND sk = ? AND epoch = ? AND seq BETWEEN ? AND ?",
          version.epoch(),
          version.sequence(),
          fields,
          partition,
          sort,
          range.epoch(),
          range.lowest(),
          range.highest());
    }
    try {
      return update(
          "INSERT INTO escrow_items (pk_hash, sk, pk, epoch, seq, fields) VALUES (?, ?, ?, ?, ?, ?)",
          partition,
          sort,
          utf8(item.key().partition()),
          version.epoch(),
          version.sequence(),
          fields);
    } catch (SQLException e) {
      if (DUPLICATE_KEY.equals(e.getSQLState())) {
        return false;
      }
      throw e;
    }
  }

  boolean delete(Key key, Version version) throws SQLException {
    return update(
        "DELETE FROM escrow_items WHERE pk_hash = ? AND sk = ? AND epoch = ? AND seq = ?",
        hash(key.partition()),
        utf8(key.sort()),
        version.epoch(),
        version.sequence());
  }

  /** The cursor is the last primary key seen. An offset would skip rows after a delete. */
  Page scan(String partitionPrefix, String sortPrefix, @Nullable String cursor)
      throws SQLException, IOException {
    String[] after = (cursor == null ? ":" : cursor).split(":", -1);
    List<Item> items =
        select(
            "(pk_hash, sk) > (?, ?) AND pk BETWEEN ? AND ? AND sk BETWEEN ? AND ?"
                + " ORDER BY pk_hash, sk LIMIT ?",
            HEX.parseHex(after[0]),
            HEX.parseHex(after[1]),
            utf8(partitionPrefix),
            end(partitionPrefix),
            utf8(sortPrefix),
            end(sortPrefix),
            PAGE_ITEMS);
    if (items.size() < PAGE_ITEMS) {
      return new Page(items, null);
    }
    Key last = items.get(PAGE_ITEMS - 1).key();
    return new Page(
        items, HEX.formatHex(hash(last.partition())) + ":" + HEX.formatHex(utf8(last.sort())));
  }

  private List<Item> select(String where, Object... values) throws SQLException, IOException {
    String sql = "SELECT pk, sk, epoch, seq, fields FROM escrow_items WHERE " + where;
    try (PreparedStatement statement = prepare(sql, values);
        ResultSet rows = statement.executeQuery()) {
      List<Item> items = new ArrayList<>();
      while (rows.next()) {
        Key key = new Key(new String(rows.getBytes(1), UTF_8), new String(rows.getBytes(2), UTF_8));
        Version version = new Version(rows.getLong(3), rows.getLong(4));
        items.add(new Item(key, version, FieldCodec.decode(rows.getBytes(5))));
      }
      return items;
    }
  }

  private boolean update(String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = prepare(sql, values)) {
      return statement.executeUpdate() == 1;
    }
  }

  private PreparedStatement prepare(String sql, Object... values) throws SQLException {
    PreparedStatement statement = lease.prepare(sql);
    statement.setQueryTimeout(TIMEOUT_SECONDS);
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }

  private static byte[] utf8(String text) {
    return text.getBytes(UTF_8);
  }

  /** Sorts after every key with this prefix, because UTF-8 never holds the byte 0xFF. */
  private static byte[] end(String prefix) {
    byte[] start = utf8(prefix);
    byte[] end = Arrays.copyOf(start, start.length + 1);
    end[start.length] = (byte) 0xFF;
    return end;
  }

  private static byte[] hash(String partition) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(utf8(partition));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java platform has SHA-256", e);
    }
  }
}
