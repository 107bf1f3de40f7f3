package dev.escrow.internal.codec;

import static dev.escrow.internal.codec.Stores.ALICE;
import static dev.escrow.internal.codec.Stores.accept;
import static dev.escrow.internal.codec.Stores.json;
import static dev.escrow.internal.codec.Stores.open;
import static dev.escrow.internal.codec.Stores.reopen;
import static dev.escrow.internal.codec.Stores.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.error.InvalidDataException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RollingDeployTest {
  record Item(String id) {}

  record Pet(String name, int age) {}

  record Old(long gems, Pet pet, List<Item> items, Map<String, Item> slots) {}

  record GlowingItem(String id, int glow) {}

  record New(long gems, Pet pet, List<GlowingItem> items, Map<String, GlowingItem> slots) {}

  private static final Pet REX = new Pet("rex", 1);
  private static final Migration GLOW =
      new Migration(
          "glow",
          true,
          tree -> {
            tree.put("gems", 5);
            Stream.of("items", "slots")
                .forEach(
                    name -> tree.get(name).forEach(item -> ((ObjectNode) item).put("glow", 7)));
          });

  private final Schema<Old> older = schema(new Old(0, REX, List.of(), Map.of()));
  private final Schema<New> newer = schema(new New(0, REX, List.of(), Map.of()), GLOW);

  @Test
  void anItemThatAnOlderServerAddsGetsWhatTheMigrationGivesAndNothingElseRunsAgain() {
    Checked<Old> opened = reopen(older, newer.template());
    var changed = new Old(1, REX, List.of(new Item("a")), Map.of("hand", new Item("b")));

    assertThat(reopen(newer, older.accept(ALICE, opened, changed)).get())
        .isEqualTo(
            new New(
                1, REX, List.of(new GlowingItem("a", 7)), Map.of("hand", new GlowingItem("b", 7))));
  }

  @Test
  void aPropertyIsNeverTakenFromAnotherItem() {
    var gift =
        new Migration(
            "gift",
            true,
            tree ->
                ((ArrayNode) tree.get("items")).insertObject(0).put("id", "gift").put("glow", 9));
    var schema = schema(new New(0, REX, List.of(), Map.of()), gift);

    assertThatThrownBy(() -> open(schema, "{'items':[{'id':'a'}]}", "gift (compatible)"))
        .isInstanceOf(IncompatibleDataException.class)
        .hasMessageContaining("items[0].glow is missing");
  }

  @Test
  void anOlderServerNeverGetsToMoveAnItemThatHasANewProperty() {
    var item = new GlowingItem("a", 1);
    for (New value :
        List.of(
            new New(0, REX, List.of(item), Map.of()),
            new New(0, REX, List.of(), Map.of("x", item)))) {
      assertThatThrownBy(() -> reopen(older, accept(newer, value)))
          .isInstanceOf(IncompatibleDataException.class)
          .hasMessageContaining(".glow");
    }
  }

  record Bag(Map<String, Integer> countById) {}

  record Traveller(Bag bag) {}

  @Test
  void aMapThatIsKeyedByIdsIsNoId() {
    var travellers = schema(new Traveller(new Bag(Map.of())));
    Checked<Traveller> opened =
        open(travellers, "{'bag':{'countById':{},'slots':5}}", "s (compatible)");

    assertThat(json(travellers.accept(ALICE, opened, new Traveller(new Bag(Map.of("ore", 1))))))
        .contains("'ore':1", "'slots':5");
  }

  record Armed(GlowingItem hand) {}

  @Test
  void anItemInASlotGetsWhatTheMigrationGivesAndNotWhatTheStarterItemHas() {
    var glow = new Migration("glow", true, tree -> tree.withObject("/hand").put("glow", 7));
    var schema = schema(new Armed(new GlowingItem("starter", 1)), glow);

    assertThat(open(schema, "{'hand':{'id':'a'}}", "glow (compatible)").get().hand())
        .isEqualTo(new GlowingItem("a", 7));
  }

  @Test
  void theNextMigrationFindsThePropertyInAnItemThatAnOlderServerAddedButNoSoldEntry() {
    var gift =
        new Migration(
            "glow",
            true,
            GLOW.change()
                .andThen(
                    tree ->
                        tree.withObject("/slots").putObject("gift").put("id", "g").put("glow", 0)));
    var brighter =
        new Migration(
            "brighter",
            false,
            tree ->
                tree.get("items")
                    .forEach(
                        item -> ((ObjectNode) item).put("glow", item.path("glow").asInt() * 100)));
    var newest = schema(new New(0, REX, List.of(), Map.of()), gift, brighter);

    assertThat(
            open(
                    newest,
                    "{'gems':1,'pet':{'name':'rex','age':1},'items':[{'id':'a'},{'id':'b','glow':2}],'slots':{}}",
                    "glow (compatible)")
                .get())
        .isEqualTo(
            new New(
                1, REX, List.of(new GlowingItem("a", 700), new GlowingItem("b", 200)), Map.of()));
  }

  record Coin(@JsonAlias("glow") int shine, float weight) {}

  record Purse(long gems) {}

  record Saver(Purse purse, List<Coin> coins) {}

  @Test
  void completingItemsRevivesNoSpentEntryOrOldNameAndRoundsWhatItComputes() {
    var additions =
        new Migration(
            "add",
            true,
            tree -> {
              tree.withObject("/purse").put("gems", 50);
              tree.get("coins")
                  .forEach(coin -> ((ObjectNode) coin).put("glow", 1).put("weight", 1 / 3.0));
            });
    var mapToRecord =
        new Migration(
            "typed",
            false,
            tree -> tree.withObject("/purse").put("gems", tree.at("/purse/gems").asLong()));
    var newest = schema(new Saver(new Purse(0), List.of()), additions, mapToRecord);

    assertThat(open(newest, "{'purse':{},'coins':[{'shine':9}]}", "add (compatible)").get())
        .isEqualTo(new Saver(new Purse(0), List.of(new Coin(9, 1 / 3f))));
  }

  record Horse(long id, long breedId, long paid) {}

  record Stable(Horse horse) {}

  @Test
  void anIdThatIsANumberAlsoSaysWhichThingItIs() {
    var stables = schema(new Stable(new Horse(0, 0, 0)));
    Checked<Stable> opened =
        open(stables, "{'horse':{'id':1,'breedId':2,'paid':3,'wings':4}}", "w (compatible)");
    Function<Horse, Checked<Stable>> withHorse =
        horse -> stables.accept(ALICE, opened, new Stable(horse));

    assertThat(json(withHorse.apply(new Horse(1, 2, 9)))).contains("'paid':9,'wings':4");
    assertThatThrownBy(() -> withHorse.apply(new Horse(7, 2, 3)))
        .hasMessageContaining("horse.id cannot be changed on this server");
    assertThatThrownBy(() -> withHorse.apply(new Horse(1, 7, 3)))
        .hasMessageContaining("horse.breedId cannot be changed on this server");
  }

  @Test
  void aNewPropertyDoesNotPassToTheThingThatTakesItsOwnersPlace() {
    Checked<Old> opened = open(older, "{'pet':{'name':'rex','age':1,'wings':2}}", "w (compatible)");
    Function<Pet, Checked<Old>> withPet =
        pet -> older.accept(ALICE, opened, new Old(0, pet, List.of(), Map.of()));

    assertThat(json(withPet.apply(new Pet("rex", 2)))).contains("'age':2,'wings':2");
    assertThatThrownBy(() -> withPet.apply(new Pet("tom", 1)))
        .isInstanceOf(InvalidDataException.class)
        .hasMessageContaining("pet.name cannot be changed on this server");
  }
}
