package dev.escrow.examples.game;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Step;
import dev.escrow.testing.TestCluster;
import dev.escrow.testing.TestServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class GameTest {
  private static final Goods SWORD = Goods.of(0, "sword");

  private final TestCluster cluster = TestCluster.withSeed(1);
  private final TestServer server = cluster.start("east");
  private final Game game = Game.on(server.escrow());
  private final Profile<Player> alice = player("alice", Goods.of(100, "sword"));
  private final Profile<Player> bob = player("bob", Goods.of(100));
  private final Profile<Player> carol = player("carol", Goods.of(100));
  private final Offer offer = new Offer("offer", "alice", "sword", 30, "");

  @Test
  void anOfferSellsOnceEvenIfTheSellerGetsTheItemBack() {
    Sales.accept(game, offer, alice, bob).join();
    Sales.accept(game, new Offer("back", "bob", "sword", 0, ""), bob, alice).join();

    assertThat(told(Sales.accept(game, offer, alice, bob))).containsExactly("Already done.");
    assertThat(told(Sales.accept(game, offer, alice, carol)))
        .containsExactly("Someone else got there first.");
    assertThat(alice.get().goods()).isEqualTo(Goods.of(130, "sword"));
  }

  @Test
  void aPendingSaleIsToldTwice() {
    server.storage().next(Step.DECIDE).times(20).inject(Fault.DISCONNECT);

    assertThat(told(Sales.accept(game, offer, alice, bob)))
        .containsExactly("Still being confirmed.", "Done.");
    assertThat(bob.get().goods()).isEqualTo(Goods.of(70, "sword"));
  }

  @Test
  void negativeAmountsAndLongNotesAreRefused() {
    assertThatThrownBy(() -> new Offer("id", "alice", "sword", -1, ""))
        .hasMessageContaining("negative");
    assertThatThrownBy(() -> Goods.of(-1)).hasMessageContaining("negative");
    assertThatThrownBy(() -> new Parcel("alice", "x".repeat(81), SWORD)).hasMessageContaining("80");
  }

  @Test
  void anOverflowChangesNothing() {
    Profile<Player> rich = player("rich", Goods.of(Long.MAX_VALUE, "crown"));

    Outcome outcome = Sales.accept(game, new Offer("id", "rich", "crown", 1, ""), rich, bob).join();

    assertThat(outcome.applied()).isFalse();
    assertThat(rich.get().goods()).isEqualTo(Goods.of(Long.MAX_VALUE, "crown"));
    assertThat(bob.get().goods()).isEqualTo(Goods.of(100));
  }

  @Test
  void oneItemCannotBeDepositedTwiceOver() {
    GuildBank.found(game, "guild").join();
    GuildBank bank = new GuildBank(game, "guild");

    assertThat(told(bank.deposit("1", alice, SWORD.plus(SWORD))))
        .containsExactly("You do not have that to deposit.");
    assertThat(told(bank.withdraw("2", alice, SWORD)))
        .containsExactly("The vault does not hold that.");
  }

  @Test
  void nothingGoesToAMistypedName() {
    assertThat(told(new GuildBank(game, "typo").deposit("1", alice, SWORD)))
        .containsExactly("There is no such player, guild or listing.");
    assertThat(told(Post.send(game, "2", alice, "typo", SWORD, "")))
        .containsExactly("There is no such player, guild or listing.");
    assertThat(told(Post.send(game, "3", alice, "bob", SWORD, ""))).containsExactly("Done.");
  }

  @Test
  void nobodyStakesWhatTheSwapWouldGiveThem() {
    List<Swaps.Stake> stakes = List.of(new Swaps.Stake(alice, SWORD), new Swaps.Stake(bob, SWORD));

    assertThat(Swaps.passAround(game, "swap", stakes).join().applied()).isFalse();
    assertThat(alice.get().goods()).isEqualTo(Goods.of(100, "sword"));
  }

  @Test
  void anUnsoldLotGoesBackToItsSellerOnce() {
    Auctions auctions = new Auctions(game, "house");
    auctions.open("lot", alice, SWORD).join();

    assertThat(told(auctions.bid("lot", bob, 0))).containsExactly("The bid is too low.");
    assertThat(told(auctions.close("lot"))).containsExactly("Done.");
    assertThat(told(auctions.close("lot"))).containsExactly("Already done.");
    assertThat(told(auctions.bid("lot", bob, 5))).containsExactly("The auction is over.");
    cluster.time().advance(Duration.ofSeconds(3));
    assertThat(alice.get().goods()).isEqualTo(Goods.of(100, "sword"));
  }

  @Test
  void aReceiptIsAcknowledgedOnlyOnceItIsDurable() {
    AtomicInteger acknowledged = new AtomicInteger();
    server.storage().next(Step.PREPARE).inject(Fault.DENY);

    Shop.grant("receipt", bob, Goods.of(5), acknowledged::incrementAndGet).join();
    assertThat(acknowledged).hasValue(0);

    Shop.grant("receipt", bob, Goods.of(5), acknowledged::incrementAndGet).join();
    Shop.grant("receipt", bob, Goods.of(5), acknowledged::incrementAndGet).join();
    assertThat(acknowledged).hasValue(2);
    assertThat(bob.get().goods()).isEqualTo(Goods.of(105));
  }

  @Test
  void joiningAnotherServerDisconnectsThePlayerFromTheFirst() {
    List<String> dropped = new ArrayList<>();
    Lobby east = new Lobby(game, (player, reason) -> dropped.add(player.key() + " " + reason));
    Lobby west = new Lobby(Game.on(cluster.start("west").escrow()), (player, reason) -> {});
    east.join("dave").join().update(player -> player.plus(SWORD));

    assertThat(west.join("dave").join().get().goods()).isEqualTo(SWORD);
    cluster.time().advance(Duration.ofSeconds(1));
    assertThat(dropped).containsExactly("dave HANDED_OFF");
    assertThat(east.online()).isEmpty();
  }

  private Profile<Player> player(String name, Goods goods) {
    Profile<Player> profile = game.players().load(name).join();
    profile.update(player -> player.plus(goods)).join();
    return profile;
  }

  private static List<String> told(CompletableFuture<Outcome> trade) {
    List<String> replies = new ArrayList<>();
    Replies.tell(trade, replies::add).join();
    return replies;
  }
}
