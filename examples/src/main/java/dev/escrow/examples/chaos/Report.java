package dev.escrow.examples.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.escrow.examples.game.Goods;
import java.io.IOException;
import java.util.List;

/**
 * A line from a server to its supervisor. A trade is announced before it starts, so that even one
 * that a kill cuts off can be checked.
 *
 * @param id the transaction's id, or the key of the player who joined
 * @param transfers for {@link Kind#BEGUN}, what the trade does if it commits
 */
record Report(Kind kind, String id, List<Transfer> transfers) {
  private static final ObjectMapper JSON = new ObjectMapper();

  enum Kind {
    JOINED,
    BEGUN,
    COMMITTED,
    DUPLICATE,
    ABORTED
  }

  /** Goods that go from one account to another. An account is a player or the guild. */
  record Transfer(String from, String to, Goods goods) {}

  Report(Kind kind, String id) {
    this(kind, id, List.of());
  }

  static Report parse(String line) throws IOException {
    return JSON.readValue(line, Report.class);
  }

  /** One short write to a pipe, which a kill can neither split nor take back. */
  void send() {
    System.out.writeBytes((JSON.valueToTree(this) + "\n").getBytes(UTF_8));
    System.out.flush();
  }
}
