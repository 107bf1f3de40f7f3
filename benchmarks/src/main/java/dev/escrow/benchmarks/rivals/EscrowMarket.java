package dev.escrow.benchmarks.rivals;

import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.benchmarks.data.Shape;
import dev.escrow.benchmarks.rig.Many;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Two new players in Escrow sessions. One thread. */
public final class EscrowMarket<T> implements Market {
  private final Escrow escrow;
  private final Shape<T> shape;
  private final List<Profile<T>> players = new ArrayList<>();
  private final Random random;

  /** Loads and saves two players, numbered from {@code first}, whom the store has never seen. */
  public EscrowMarket(Escrow escrow, Shape<T> shape, int bytes, int first) {
    this.escrow = escrow;
    this.shape = shape;
    this.random = new Random(first);
    ProfileStore<T> store = shape.storeOn(escrow);
    for (int i = 0; i < 2; i++) {
      T value = shape.ofSize(bytes, i);
      Profile<T> player = store.load(Many.key(first + i)).join();
      player.update(template -> value).join();
      player.save().join();
      players.add(player);
    }
  }

  @Override
  public void trade() {
    shape.trade(escrow, players.get(0), players.get(1), random).join();
    Collections.reverse(players);
  }
}
