package dev.escrow.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.admin.Admin;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.testing.TestCluster;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Opens a table as release 0.1.0 left it when its server died. Every later release must pass this
 * with the same file.
 */
class StoredFormat1Test {
  sealed interface Reward {}

  record Title(String text, Optional<Instant> expires) implements Reward {}

  record Trophies(Map<String, Reward> rewards, int points) {}

  static final Trophies TROPHIES =
      new Trophies(Map.of("first", new Title("Héroïne", Optional.of(Instant.EPOCH))), 7);
  static final String HOARD = Player.noise(1, 4_000);

  private final TestCluster cluster = TestCluster.withSeed(2);
  private final Game game = Game.on(cluster.start("new"), Game::acceptPayments);

  @BeforeEach
  void restoreTheTable() throws IOException {
    PinnedTable.restore("format-1.json", cluster.table());
  }

  @Test
  void aCommittedTradeIsRecoveredOnASmallAndALargeProfile() {
    assertThat(game.load("alice").get()).isEqualTo(Player.of(40));
    assertThat(game.load("bob").get()).isEqualTo(Player.of(160, HOARD, "sword"));
  }

  @Test
  void anUndecidedTradeIsRuledOut() {
    assertThat(game.load("carol").get()).isEqualTo(Player.of(75));
    assertThat(game.shared("guild").updateAndSave(same -> same).join()).isEqualTo(Player.of(100));
  }

  @Test
  void idsAndReceiptsStayUsed() {
    assertThat(game.pay(game.load("alice"), game.load("bob"), "first").join())
        .isInstanceOf(Outcome.Duplicate.class);
    assertThat(game.load("carol").redeem("order", player -> player.plus(5)).join())
        .isInstanceOf(Outcome.Duplicate.class);
  }

  @Test
  void waitingMailIsDelivered() {
    Profile<Player> dave = game.load("dave");
    cluster.time().advance(Duration.ofSeconds(1));

    assertThat(dave.get()).isEqualTo(Player.of(130));
  }

  @Test
  void typesOwnersAndMigrationsAreKept() {
    Profile<Trophies> erin =
        game.escrow()
            .store("trophies", Trophies.class)
            .template(new Trophies(Map.of(), 0))
            .migration("plain", json -> json.put("points", -1))
            .compatibleMigration("additive", json -> json.put("points", -2))
            .build()
            .load("erin")
            .join();

    assertThat(erin.get()).isEqualTo(TROPHIES);
    assertThat(erin.owners()).containsExactly("account-7");
  }

  @Test
  void theLedgerStillReads() {
    Admin admin = Admin.on(cluster.table()).scheduler(cluster.time()).build();

    assertThat(admin.history(new ProfileId("players", "alice"), 10, null).join().entries())
        .extracting(LedgerEntry::id)
        .containsExactly(Optional.of("second"), Optional.of("first"));
  }
}
