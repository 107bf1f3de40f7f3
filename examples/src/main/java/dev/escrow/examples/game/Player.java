package dev.escrow.examples.game;

import java.util.Optional;

/**
 * A player's profile. Immutable.
 *
 * @param lastMail the latest parcel, kept for its note: its contents are already in {@code goods}
 */
public record Player(Goods goods, Optional<Parcel> lastMail) {
  /** A new player. Starter goods come from the {@link Shop}, so that they are granted once. */
  public static final Player NEW = new Player(Goods.NONE, Optional.empty());

  /** Whether the player owns all of this. */
  public boolean has(Goods wanted) {
    return goods.covers(wanted);
  }

  /** The player, richer by this. */
  public Player plus(Goods more) {
    return new Player(goods.plus(more), lastMail);
  }

  /** The player, poorer by this. */
  public Player minus(Goods part) {
    return new Player(goods.minus(part), lastMail);
  }

  /** The player, having opened this parcel. */
  public Player receive(Parcel parcel) {
    return new Player(goods.plus(parcel.contents()), Optional.of(parcel));
  }
}
