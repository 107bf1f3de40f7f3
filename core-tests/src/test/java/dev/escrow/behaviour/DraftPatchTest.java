package dev.escrow.behaviour;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Codec;
import dev.escrow.Profile;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A prepared draft is stored as a patch on the data beside it. */
class DraftPatchTest extends World {
  @Test
  void aPreparedHeadHoldsUnchangedDataOnce() {
    Game game = start("a");
    Profile<Player> alice = game.load("alice");
    alice.update(p -> p.with(Player.noise(1, 700)));
    alice.save().join();
    int saved = head("alice").size();

    assertCommits(game.pay(alice, game.load("bob")));

    assertThat(head("alice").size()).isBetween(saved, saved + 150);
  }

  @Test
  void aPatchAppliesThoughTheCodecNeverWritesTheSameBytesTwice() {
    Random salt = new Random(1);
    Codec<Player> salted =
        new Codec<>() {
          @Override
          public byte[] encode(Player player) {
            String padding = Player.noise(salt.nextLong(), 1 + salt.nextInt(40));
            return (padding + " " + player.coins() + " " + player.items().get(0)).getBytes(UTF_8);
          }

          @Override
          public Player decode(byte[] bytes) {
            String[] parts = new String(bytes, UTF_8).split(" ", -1);
            return Player.of(Long.parseLong(parts[1]), parts[2]);
          }
        };
    Player template = Player.of(1000, Player.noise(1, 20_000));

    // Each server dies with a committed patch in both heads, and the next patches what it finds.
    for (int paid = 0; paid <= 120; paid += 30) {
      Game game = start("a", store -> store.template(template).codec(salted));
      Profile<Player> alice = game.load("alice");
      Profile<Player> bob = game.load("bob");
      assertThat(alice.get()).isEqualTo(template.plus(-paid));
      assertThat(bob.get()).isEqualTo(template.plus(paid));
      assertCommits(game.pay(alice, bob));
      game.server().kill();
    }
  }
}
