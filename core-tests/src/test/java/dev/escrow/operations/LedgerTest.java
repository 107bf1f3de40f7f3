package dev.escrow.operations;

import static dev.escrow.operations.World.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.escrow.ProfileId;
import dev.escrow.admin.Admin;
import dev.escrow.admin.HistoryPage;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.admin.LedgerEntry.Kind;
import dev.escrow.admin.LedgerEntry.Party;
import dev.escrow.operations.World.Game;
import dev.escrow.operations.World.Gift;
import dev.escrow.storage.Item;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LedgerTest {
  private final World world = new World();
  private final Game game = world.game;
  private final Admin admin = world.admin;

  @Test
  void historyIsNewestFirstAndPagesHoldStillWhileTradingGoesOn() {
    IntStream.range(0, 5).forEach(n -> game.sell("sale-" + n, "alice", "buyer-" + n));

    HistoryPage first = admin.history(id("alice"), 3, null).join();
    game.sell("later", "alice", "bob");
    HistoryPage second = admin.history(id("alice"), 3, first.next().orElseThrow()).join();

    assertThat(first.entries())
        .extracting(it -> it.id().orElseThrow())
        .containsExactly("sale-4", "sale-3", "sale-2");
    assertThat(second.entries())
        .extracting(it -> it.id().orElseThrow())
        .containsExactly("sale-1", "sale-0");
    assertThat(second.next()).isEmpty();
    assertThat(second.pruned()).isFalse();
  }

  @Test
  void aTransactionIsFoundByIdWithItsTimeMemoAndParties() {
    game.save("alice", it -> it, "account-1");
    Instant before = world.cluster.time().now();
    game.sell("sale", "alice", "bob");

    LedgerEntry entry = admin.transaction("sale").join().orElseThrow();

    assertThat(entry.time()).isBetween(before, world.cluster.time().now());
    assertThat(entry.memo()).contains("memo of sale");
    assertThat(entry.parties())
        .extracting(Party::profile, Party::inbox, Party::owners)
        .containsExactlyInAnyOrder(
            tuple(Optional.of(id("alice")), false, List.of("account-1")),
            tuple(Optional.of(id("bob")), false, List.of("bob")));
    assertThat(admin.transaction("other").join()).isEmpty();
    assertThat(admin.receipt("sale").join()).isEmpty();
  }

  @Test
  void aCommittedPendingIsInTheHistoryAndAnUndecidedOneIsNot() {
    world.crashInSale(Fault.CRASH_AFTER, "won", "alice", "bob");
    world.crashInSale(Fault.CRASH_BEFORE, "undecided", "carol", "dave");
    List<Item> before = world.table();

    assertThat(world.historyIds("bob")).containsExactly("won");
    assertThat(admin.show(id("bob")).join().orElseThrow().json())
        .contains("{\"coins\":70,\"items\":[\"sword\"]}");
    assertThat(world.historyIds("dave")).isEmpty();
    assertThat(admin.transaction("undecided").join()).isEmpty();
    assertThat(world.table()).isEqualTo(before);
  }

  @Test
  void receiptsAndMailReadAsWhatTheyAre() {
    game.players().shared("alice").redeem("order-1", it -> it.plus(5)).join();
    game.players().send("alice", "prize", new Gift("cup")).join();
    assertThat(admin.show(id("alice")).join().orElseThrow().mail())
        .containsExactly("{\"item\":\"cup\"}");
    game.load("alice");
    world.pass(Duration.ofSeconds(1));

    assertThat(admin.history(id("alice"), 9, null).join().entries())
        .extracting(LedgerEntry::kind)
        .containsExactly(Kind.MAIL_CLAIMED, Kind.RECEIPT);
    assertThat(admin.inboxHistory(id("alice"), 9, null).join().entries())
        .extracting(LedgerEntry::kind)
        .containsExactly(Kind.MAIL_CLAIMED, Kind.MAIL_SENT);
    assertThat(admin.receipt("order-1").join()).isPresent();
  }

  @Test
  void anIdUsedAgainAfterPruningIsNotTakenForTheOldTransaction() {
    game.sell("daily", "alice", "bob");
    game.server().close();
    world.pass(Duration.ofDays(8));
    admin.prune(Duration.ofDays(7)).join();

    world.start("later").sell("daily", "alice", "carol");

    assertThat(world.historyIds("alice")).containsExactly("daily");
    HistoryPage bobs = admin.history(id("bob"), 9, null).join();
    assertThat(bobs.entries()).isEmpty();
    assertThat(bobs.pruned()).isTrue();
  }

  @Test
  void badArgumentsThrowAtOnce() {
    assertThatThrownBy(() -> admin.history(id("alice"), 0, null)).hasMessageContaining("limit");
    assertThatThrownBy(() -> admin.history(id("alice"), 1, "x")).hasMessageContaining("cursor");
    assertThatThrownBy(() -> admin.erase(new ProfileId("a#b", "c"))).hasMessageContaining("store");
    assertThatThrownBy(() -> admin.eraseOwner("")).hasMessageContaining("owner");
    assertThatThrownBy(() -> admin.prune(Duration.ofDays(6))).hasMessageContaining("7 days");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anInboxShowsUnsettledMailExactlyIfItHasCommitted(boolean committed) {
    world.mail("alice", "first", "cup");
    World.Game doomed = world.start("doomed");
    Injection crash =
        doomed
            .server()
            .storage()
            .next(Step.DECIDE)
            .inject(committed ? Fault.CRASH_AFTER : Fault.CRASH_BEFORE);
    doomed.players().send("alice", "second", new Gift("hat"));
    world.reach(crash);

    assertThat(world.waitingMail("alice")).hasSize(committed ? 2 : 1);
  }
}
