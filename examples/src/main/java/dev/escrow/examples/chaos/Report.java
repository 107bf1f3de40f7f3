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
 * @param route for {@link Kind#BEGUN}, how the trade reaches its players
 */
record Report(Kind kind, String id, List<Transfer> transfers, Route route) {
  private static final ObjectMapper JSON = new ObjectMapper();

  enum Kind {
    JOINED,
    BEGUN,
    COMMITTED,
    DUPLICATE,
    ABORTED
  }

  enum Route {
    /** Through sessions on the server that runs it. */
    LOCAL,
    /** Through one such session, and a loan from another server. */
    REMOTE,
    /** From a server that has no sessions. */
    STATELESS
  }

  /** Goods that go from one account to another. An account is a player or the guild. */
  record Transfer(String from, String to, Goods goods) {}

  Report(Kind kind, String id) {
    this(kind, id, List.of());
  }

  Report(Kind kind, String id, List<Transfer> transfers) {
    this(kind, id, transfers, Route.LOCAL);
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
