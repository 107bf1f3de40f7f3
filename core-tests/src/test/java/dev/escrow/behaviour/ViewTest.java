package dev.escrow.behaviour;

import static dev.escrow.testing.Step.DECIDE;
import static dev.escrow.testing.Step.READ;
import static dev.escrow.testing.Step.READ_JOURNAL;
import static dev.escrow.testing.Step.VERIFY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.KeyPage;
import dev.escrow.ProfileStore;
import dev.escrow.ProfileView;
import dev.escrow.storage.Item;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Reading without a lock. */
class ViewTest extends TwoPlayers {
  private final Game b = start("b");

  @Test
  void aViewShowsDurableDataWithItsHolderAndWritesNothing() {
    assertCommits(a.pay(alice, bob));
    alice.update(p -> p.with("unsaved"));
    List<Item> before = items("head");
    Injection writes =
        b.storage()
            .every()
            .where(c -> !Set.of(READ, READ_JOURNAL, VERIFY).contains(c.step()))
            .inject(Fault.DENY);
    assertThat(b.players().view("alice").join())
        .contains(
            new ProfileView<>(
                alice.id(), Player.of(70), Set.of("alice"), Optional.of(a.escrow().serverId())));
    assertThat(b.view("nobody")).isEmpty();
    assertThat(writes.hits()).isZero();
    assertThat(items("head")).isEqualTo(before);
  }

  @Test
  void aFreeProfileHasNoHolder() {
    given("carol", Player.of(1));
    assertThat(b.players().view("carol").join().orElseThrow().holder()).isEmpty();
  }

  @Test
  void aViewNeitherShowsNorRulesOutAnUndecidedDraft() {
    assertCommits(a.pay(alice, bob));
    var trade = holdAt(a, DECIDE, () -> a.pay(alice, bob));
    assertThat(b.view("alice")).contains(Player.of(70));
    assertThat(trade.finish().applied()).isTrue();
    assertThat(b.view("alice")).contains(Player.of(40));
  }

  @Test
  void aViewIgnoresTheDraftOfAnAttemptThatLost() {
    assertCommits(a.pay(alice, bob, "offer"));
    assertDuplicate(a.pay(alice, bob, "offer"));
    assertThat(b.view("alice")).contains(Player.of(70));
  }

  @Test
  void keysAreListedOnceEachInPagesForOneStoreOnly() {
    ProfileStore<Player> guilds =
        a.escrow().store("guilds", Player.class).template(Player.NEW).build();
    ProfileStore<Player> lookalike =
        a.escrow().store("guilds2", Player.class).template(Player.NEW).build();
    lookalike.shared("other").updateAndSave(p -> p.plus(1)).join();
    List<String> keys = IntStream.range(0, 250).mapToObj(i -> "g#" + i).toList();
    keys.forEach(
        key -> guilds.shared(key).updateAndSave(p -> p.with(Player.noise(1, 3_000))).join());

    KeyPage page = guilds.keys().join();
    assertThat(page.next()).isPresent();
    List<String> listed = new ArrayList<>(page.keys());
    while (page.next().isPresent()) {
      page = guilds.keys(page.next().get()).join();
      listed.addAll(page.keys());
    }
    assertThat(listed).containsExactlyInAnyOrderElementsOf(keys);
  }
}
