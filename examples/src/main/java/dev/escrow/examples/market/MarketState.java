package dev.escrow.examples.market;

import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.Offer;
import dev.escrow.examples.game.Parcel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the page shows. Immutable.
 *
 * @param feed newest first
 */
public record MarketState(
    Totals totals,
    List<Server> servers,
    List<Trader> players,
    Goods guild,
    List<Stall> offers,
    List<Trace> feed,
    Sabotage sabotage,
    boolean bots,
    boolean slow) {

  /**
   * The latest census.
   *
   * @param items the genuine ones
   * @param fakes how many items that the exploit made are still in storage
   * @param reading how many have been taken
   * @param problems how it differs from what was issued
   */
  public record Totals(
      long coins, int items, int fakes, long reading, long ageMillis, List<String> problems) {}

  /** A game server. */
  public record Server(String name, Health health) {}

  /** Where a server is in its life. */
  public enum Health {
    UP,
    DEAD,
    RESTARTING
  }

  /**
   * A player in the latest census.
   *
   * @param server the one that the stored lock names; null if the player is offline
   */
  public record Trader(
      String name, @Nullable String server, Goods goods, Goods inbox, @Nullable Parcel lastMail) {}

  /** An offer, which stays on show for a while when it is sold. */
  public record Stall(Offer offer, @Nullable String buyer) {}

  /** Something that a server did, with its storage calls. */
  public record Trace(
      long id,
      String title,
      String server,
      Status status,
      String message,
      int writeUnits,
      List<Row> calls) {}

  /** How far it has got. */
  public enum Status {
    RUNNING,
    COMMITTED,
    DUPLICATE,
    ABORTED,
    CUT_OFF,
    ROLLED_BACK,
    DONE
  }

  /**
   * A storage call, or a settle that needed none.
   *
   * @param span null if there was no call
   */
  public record Row(
      String step,
      String server,
      String target,
      String note,
      int writeUnits,
      boolean broken,
      @Nullable Span span) {}

  /** Milliseconds since the first call of a trace. */
  public record Span(long start, long end) {}
}
