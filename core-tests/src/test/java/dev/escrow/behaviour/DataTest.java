package dev.escrow.behaviour;

import static dev.escrow.AbortReason.DECLINED;
import static dev.escrow.AbortReason.INVALID_DATA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.error.InvalidDataException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values that could be changed from outside, lost, or brought back. */
class DataTest extends World {
  private <T> ProfileStore<T> store(Class<T> type, T template) {
    return cluster.start("a").escrow().store("things", type).template(template).build();
  }

  private static <T> T reload(ProfileStore<T> store, Profile<T> profile) {
    profile.release().join();
    return store.load(profile.key()).join().get();
  }

  @Test
  void noListThatTheGameHoldsChangesARecord() {
    Profile<Player> alice = start("a").load("alice");
    List<String> mine = new ArrayList<>(List.of("sword"));
    alice.update(p -> new Player(1, mine)).join();
    mine.add("dupe");
    assertThatThrownBy(() -> alice.get().items().add("dupe"))
        .isInstanceOf(UnsupportedOperationException.class);
    assertThat(alice.get()).isEqualTo(Player.of(1, "sword"));
  }

  public static final class Purse {
    public long coins;
  }

  @Test
  void aBeanChangesOnlyThroughACommittedBody() {
    Escrow escrow = cluster.start("a").escrow();
    ProfileStore<Purse> purses = escrow.store("purses", Purse.class).template(new Purse()).build();
    Profile<Purse> purse = purses.load("alice").join();
    purse.get().coins = 1_000;
    assertAborts(
        escrow
            .atomic(purse)
            .run(
                tx -> {
                  tx.get(purse).coins += 100;
                  tx.abort("no");
                }),
        DECLINED);
    Purse leaked =
        escrow
            .atomic(purse)
            .call(
                tx -> {
                  tx.get(purse).coins += 5;
                  return tx.get(purse);
                })
            .join()
            .value()
            .orElseThrow();
    leaked.coins = 1_000;
    assertThat(purse.get().coins).isEqualTo(5);
    assertThat(reload(purses, purse).coins).isEqualTo(5);
  }

  @Test
  void aRefusedUpdateChangesNothingAndLaterSavesWork() {
    Profile<Player> alice =
        start("a", s -> s.validator("no debt", p -> p.coins() >= 0)).load("alice");
    alice.update(p -> p.plus(1));
    assertThat(assertFails(alice.update(p -> p.plus(-500)), InvalidDataException.class))
        .hasMessageContainingAll("alice", "no debt");
    alice.save().join();
    assertThat(stored("alice")).isEqualTo(Player.of(101));
  }

  record Stall(List<Offer> offers) {}

  record Offer(double price) {}

  @ParameterizedTest
  @ValueSource(doubles = {Double.NaN, Double.POSITIVE_INFINITY})
  void aPriceThatIsNoNumberIsRefusedWithItsPath(double price) {
    Escrow escrow = cluster.start("a").escrow();
    Profile<Stall> stall =
        escrow
            .store("stalls", Stall.class)
            .template(new Stall(List.of()))
            .build()
            .load("alice")
            .join();
    var outcome =
        escrow.atomic(stall).run(tx -> tx.set(stall, new Stall(List.of(new Offer(price)))));
    assertThat(assertAborts(outcome, INVALID_DATA).message()).contains("offers", "price");
  }

  record Position(int x, int y) {}

  record Plot(Map<Position, String> things) {}

  @Test
  void aMapWithUnreadableKeysWorksOrIsRefusedBeforeItIsStored() {
    Plot empty = new Plot(Map.of());
    Plot filled = new Plot(Map.of(new Position(1, 2), "chest"));
    ProfileStore<Plot> plots;
    try {
      plots = store(Plot.class, empty);
    } catch (InvalidDataException refused) {
      assertThat(refused).hasMessageContaining("Position");
      return;
    }
    Profile<Plot> plot = plots.load("alice").join();
    Throwable refusal = catchThrowable(() -> plot.update(p -> filled).join());
    assertThat(reload(plots, plot)).isEqualTo(refusal == null ? filled : empty);
  }

  record Bag(Map<String, Integer> counts, String pet) {}

  record BiggerBag(Map<String, Integer> counts, String pet, int slots) {}

  @Test
  void starterItemsStayGoneAndOnlyNewPropertiesComeFromTheTemplate() {
    ProfileStore<Bag> bags = store(Bag.class, new Bag(Map.of("sword", 1), "cat"));
    Profile<Bag> bag = bags.load("alice").join();
    bag.update(b -> new Bag(Map.of(), null)).join();
    assertThat(reload(bags, bag)).isEqualTo(new Bag(Map.of(), null));
    assertThat(
            store(BiggerBag.class, new BiggerBag(Map.of("sword", 1), "cat", 8))
                .load("alice")
                .join()
                .get())
        .isEqualTo(new BiggerBag(Map.of(), null, 8));
  }

  enum OldKind {
    SWORD
  }

  enum NewKind {
    SWORD,
    WAND
  }

  record OldItem(OldKind kind) {}

  record OldChest(List<OldItem> items) {}

  record NewItem(NewKind kind) {}

  record WithConstant(List<NewItem> items) {}

  record WithField(List<OldItem> items, int gems) {}

  record Enchanted(OldKind kind, int power) {}

  record WithInnerField(List<Enchanted> items) {}

  @Test
  void anOlderServerRefusesWhatItWouldDrop() {
    assertRefusedByOldServer(WithField.class, new WithField(List.of(), 3), "gems");
    assertRefusedByOldServer(
        WithInnerField.class,
        new WithInnerField(List.of(new Enchanted(OldKind.SWORD, 3))),
        "power");
    assertRefusedByOldServer(
        WithConstant.class, new WithConstant(List.of(new NewItem(NewKind.WAND))), "kind");
  }

  private <T> void assertRefusedByOldServer(Class<T> type, T value, String cause) {
    String key = type.getSimpleName();
    ProfileStore<T> newer = store(type, value);
    Profile<T> profile = newer.load(key).join();
    profile.release().join();
    ProfileStore<OldChest> older = store(OldChest.class, new OldChest(List.of()));
    assertThat(assertFails(older.load(key), IncompatibleDataException.class))
        .hasMessageContaining(cause);
    assertThat(newer.view(key).join().orElseThrow().value()).isEqualTo(value);
  }
}
