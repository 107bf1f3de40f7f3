package dev.escrow.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Profile;
import java.util.List;

/** A world where one server has loaded two new players. */
class TwoPlayers extends World {
  final Game a = start("a");
  final Profile<Player> alice = a.load("alice");
  final Profile<Player> bob = a.load("bob");

  TwoPlayers() {
    pass(1); // Each load looks for mail after it has answered.
  }

  /** Checks both balances, in memory and in storage. */
  void assertCoins(long ofAlice, long ofBob) {
    assertThat(List.of(alice.get().coins(), bob.get().coins()))
        .as("in memory")
        .containsExactly(ofAlice, ofBob);
    assertStoredCoins(ofAlice, ofBob);
  }

  void assertStoredCoins(long ofAlice, long ofBob) {
    assertThat(List.of(stored("alice").coins(), stored("bob").coins()))
        .as("in storage")
        .containsExactly(ofAlice, ofBob);
  }
}
