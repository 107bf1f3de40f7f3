package dev.escrow.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.AbortReason;
import dev.escrow.Change;
import dev.escrow.Conflict;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.ProfileView;
import dev.escrow.StoreBuilder;
import dev.escrow.admin.Admin;
import dev.escrow.admin.LedgerEntry;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Opens a table as release 0.2.0 left it when its servers died. Every later release must pass this
 * with the same file.
 */
class StoredFormat2Test extends World {
  /** Bob's, which he gathered one save at a time after the first 40, so they lie in layers. */
  static final List<String> HOARD =
      IntStream.range(0, 90).mapToObj(i -> Player.noise(i, 200)).toList();

  /** Long enough for the changes of its sale to be packed. */
  static final String RELIC = Player.noise(-1, 300);

  private final Game game = start("new", StoredFormat2Test::settings);
  private final Admin admin = Admin.on(cluster.table()).scheduler(time).build();

  static void settings(StoreBuilder<Player> store) {
    Game.acceptPayments(store);
    store.keepHistory(Duration.ofDays(14)).attribute("coins", Player::coins);
  }

  @BeforeEach
  void restoreTheTable() throws IOException {
    time.advance(Duration.ofDays(1));
    PinnedTable.restore("format-2.json", cluster.table());
  }

  @Test
  void aCommittedTradeIsRecoveredOnASmallProfileAndOnLayers() {
    assertThat(game.load("alice").get()).isEqualTo(Player.of(40));
    assertThat(game.load("bob").get()).isEqualTo(new Player(160, HOARD).with(RELIC));
  }

  @Test
  void aStatelessTradeIsRecoveredIfItWasDecidedAndOtherwiseRuledOut() {
    assertThat(game.load("frank").get()).isEqualTo(Player.of(70));
    assertThat(game.load("grace").get()).isEqualTo(Player.of(130));
    assertThat(game.load("heidi").get()).isEqualTo(Player.of(100));
    assertThat(game.load("ivan").get()).isEqualTo(Player.of(100));
  }

  @Test
  void idsReceiptsAndUndosStayUsed() {
    assertDuplicate(game.pay(game.load("alice"), game.load("bob"), "first"));
    assertDuplicate(game.load("carol").redeem("order", player -> player.plus(5)));
    assertDuplicate(game.escrow().undoReceipt("order", "/coins").join().orElseThrow().apply());
  }

  @Test
  void waitingMailIsDelivered() {
    Profile<Player> dave = game.load("dave");
    pass(1);

    assertThat(dave.get()).isEqualTo(Player.of(130));
  }

  @Test
  void whatWasDeletedOrErasedStaysSo() {
    for (String key : List.of("deleted", "erased")) {
      assertThat(game.view(key)).isEmpty();
      assertAborts(game.pay(game.existing(key), game.shared("guild")), AbortReason.NOT_FOUND);
    }
  }

  @Test
  void aChangeOfOwnersIsKnownAndAnUnusedHeadKeepsItsDate() {
    assertThat(game.escrow().undo("deed", "/coins").join().orElseThrow().conflicts())
        .map(Conflict::kind)
        .containsExactly(Conflict.Kind.OWNERS);

    operator(Duration.ofDays(7)).prune(Duration.ofDays(180)).join();

    assertThat(items("head")).noneMatch(head -> head.key().partition().endsWith("#typo"));
  }

  @Test
  void theLedgerHasItsChangesPlainOrPacked() {
    List<LedgerEntry> entries =
        admin.history(new ProfileId("players", "alice"), 10, null).join().entries();

    assertThat(entries)
        .map(LedgerEntry::id)
        .containsExactly(Optional.of("second"), Optional.of("first"));
    assertThat(entries.get(0).parties().get(1).changes().list())
        .map(Change::after)
        .containsExactly(Optional.of("160"), Optional.of('"' + RELIC + '"'));
    assertThat(entries.get(1).parties().get(0).changes().list())
        .map(Change::after)
        .containsExactly(Optional.of("70"));
  }

  @Test
  void aCheckpointIsRestoredWithTheTradesSince() {
    Instant gift = admin.transaction("gift").join().orElseThrow().time();

    assertThat(game.players().viewAt("erin", gift.minusSeconds(60)).join())
        .map(ProfileView::value)
        .contains(Player.of(100, "lamp"));
    assertCommits(game.players().restore("erin", gift.minusSeconds(60), "/coins").join().apply());
    assertThat(stored("erin")).isEqualTo(Player.of(70, "lamp"));
  }
}
