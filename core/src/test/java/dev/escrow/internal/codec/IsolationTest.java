package dev.escrow.internal.codec;

import static dev.escrow.internal.codec.Stores.accept;
import static dev.escrow.internal.codec.Stores.reopen;
import static dev.escrow.internal.codec.Stores.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class IsolationTest {
  record Bag(List<String> items) {}

  record Player(
      long coins,
      List<Bag> bags,
      Map<String, Set<String>> tags,
      SortedMap<Integer, Optional<Bag>> slots) {}

  private static Player mutablePlayer() {
    var bags = new ArrayList<>(List.of(new Bag(new ArrayList<>(List.of("sword")))));
    Map<String, Set<String>> tags = new HashMap<>(Map.of("a", new HashSet<>(Set.of("x"))));
    var slots = new TreeMap<>(Map.of(1, Optional.of(new Bag(new ArrayList<>(List.of("gem"))))));
    return new Player(1, bags, tags, slots);
  }

  private static List<Runnable> mutationsOf(Player player) {
    return List.of(
        () -> player.bags.get(0).items.add("dupe"),
        () -> player.tags.get("a").clear(),
        () -> player.tags.entrySet().iterator().next().setValue(Set.of()),
        () -> player.slots.get(1).orElseThrow().items.clear(),
        () -> player.tags.keySet().remove("a"),
        () -> player.tags.put("b", Set.of()),
        () -> player.slots.headMap(5).clear(),
        () -> player.bags.set(0, null));
  }

  @Test
  void recordsAreFrozenHoweverTheyArrive() {
    Player template = mutablePlayer();
    Player update = mutablePlayer();
    Schema<Player> schema = schema(template);
    var accepted = accept(schema(new Player(0, List.of(), Map.of(), new TreeMap<>())), update);
    var mapped = schema(update, new ObjectMapper()).template();

    mutationsOf(template).forEach(Runnable::run);
    mutationsOf(update).forEach(Runnable::run);

    for (var checked : List.of(schema.template(), accepted, reopen(schema, accepted), mapped)) {
      assertThat(checked.get()).isSameAs(checked.get()).isEqualTo(mutablePlayer());
      for (Runnable mutation : mutationsOf(checked.get())) {
        assertThatThrownBy(mutation::run).isInstanceOf(UnsupportedOperationException.class);
      }
    }
  }

  @Test
  void aChangeSharesWhatItLeftAloneAndNoChangeGivesThePreviousValue() {
    Schema<Player> schema = schema(mutablePlayer());
    Player before = schema.template().get();
    var bags = new ArrayList<>(before.bags);
    bags.add(0, new Bag(List.of()));

    Player after = accept(schema, new Player(2, bags, before.tags, before.slots)).get();

    assertThat(after.bags.get(1)).isSameAs(before.bags.get(0));
    assertThat(after.tags).isSameAs(before.tags);
    assertThat(accept(schema, mutablePlayer())).isSameAs(schema.template());
  }

  @Test
  void aReadOnlyViewOfAListThatTheGameKeepsIsCopied() {
    var kept = new ArrayList<>(List.of("sword"));
    var checked = accept(schema(new Bag(List.of())), new Bag(Collections.unmodifiableList(kept)));
    kept.clear();
    assertThat(checked.get().items).containsExactly("sword");
  }

  @SuppressWarnings("ArrayRecordComponent")
  record Blob(byte[] data, StringBuilder note) {}

  @Test
  void aRecordWithMutablePartsIsCopied() {
    var blob = new Blob(new byte[] {1}, new StringBuilder("a"));
    Checked<Blob> checked = accept(schema(new Blob(null, null)), blob);

    blob.data[0] = 2;
    checked.get().data[0] = 3;
    checked.get().note.append("b");

    assertThat(checked.get().data).containsExactly(1);
    assertThat(checked.get().note).hasToString("a");
  }

  record Thawing(List<String> items) {
    Thawing {
      items = new ArrayList<>(items);
    }
  }

  @Test
  void aRecordThatMakesItsOwnMutableListIsCopied() {
    var checked = accept(schema(new Thawing(List.of())), new Thawing(List.of("sword")));
    checked.get().items.clear();
    assertThat(checked.get().items).containsExactly("sword");
  }

  record Defensive(List<String> list, Set<String> set, Map<String, Bag> map) {
    Defensive {
      list = Collections.unmodifiableList(new ArrayList<>(list));
      set = Set.copyOf(set);
      map = Map.copyOf(map);
    }
  }

  @Test
  void aRecordThatMakesItsOwnReadOnlyCopiesIsStillFrozen() {
    var items = new ArrayList<>(List.of("gem"));
    var value = new Defensive(List.of("a"), Set.of("b"), Map.of("c", new Bag(items)));
    var checked = accept(schema(new Defensive(List.of(), Set.of(), Map.of())), value);
    items.clear();

    assertThat(checked).isInstanceOf(Frozen.class);
    assertThat(checked.get().map.get("c").items).containsExactly("gem");
  }
}
