package dev.escrow.internal.diff;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.Change;
import dev.escrow.Changes;
import dev.escrow.internal.codec.json.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ChangeLogTest {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  @Test
  void anElementThatOnlyShiftedIsNoChange() {
    assertThat(log("{'coins':5,'items':['a','b','c']}", "{'coins':55,'items':['b','c','d']}"))
        .isEqualTo("[['=','/coins',5,55],['<','/items/0','a'],['>','/items/2','d']]");
  }

  @Test
  void namesAreEscapedAsInAJsonPointer() {
    assertThat(log("{'a/b':{'~':1}}", "{'a/b':{'':1}}"))
        .isEqualTo("[['-','/a~1b/~0',1],['+','/a~1b/',1]]");
  }

  @Test
  void theOrderOfPropertiesAndTheSpellingOfValuesAreNoChange() {
    assertThat(log("{'a':1.0,'b':{'c':'A'}}", "{ 'b' : {'c':'\\u0041'}, 'a':1 }")).isEqualTo("[]");
  }

  @Test
  void anEditedElementIsFoundAgainAfterItsListHasShifted() {
    Changes edit =
        changes(
            "[{'id':'a','level':1},{'id':'b','level':1}]",
            "[{'id':'a','level':1},{'id':'b','level':2}]");
    Replay replay = new Replay(tree("[{'id':'b','level':1},{'id':'c','level':1}]"), List.of());

    assertThat(edit.list()).extracting(Change::path).containsExactly("/1/level");
    assertThat(replay.apply(edit.list())).isEmpty();
    assertThat(replay.tree()).isEqualTo(tree("[{'id':'b','level':2},{'id':'c','level':1}]"));
  }

  @Test
  void anotherItemInTheSamePlaceIsNoEdit() {
    assertThat(changes("[{'kind':'sword','itemId':1}]", "[{'kind':'sword','itemId':2}]").list())
        .extracting(Change::kind)
        .containsExactly(Change.Kind.LEFT, Change.Kind.JOINED);
  }

  @Test
  void whatDoesNotFitIsLeftOutAndReported() {
    Changes trade =
        changes(
            "{'coins':9,'gems':9,'name':'a','items':['x']}",
            "{'coins':4,'gems':4,'name':'b','items':[]}");
    Replay replay =
        new Replay(
            tree("{'coins':7,'gems':3,'name':'c','items':['y']}"), List.of("/coins", "/gems"));

    assertThat(replay.apply(trade.list()))
        .extracting(it -> it.change().path() + " " + it.problem())
        .containsExactly("/gems NEGATIVE", "/name DIFFERENT", "/items/0 MISSING");
    assertThat(replay.tree()).isEqualTo(tree("{'coins':2,'gems':3,'name':'c','items':['y']}"));
  }

  @Test
  void aQuantityThatIsAbsentCountsAsZero() {
    Changes trade = changes("{'r':{'ore':2,'wood':1}}", "{'r':{'wood':4,'iron':3}}");
    Replay replay = new Replay(tree("{'r':{'ore':5,'iron':1}}"), List.of("/r/*"));

    assertThat(replay.apply(trade.list())).isEmpty();
    assertThat(replay.tree()).isEqualTo(tree("{'r':{'ore':3,'iron':4,'wood':3}}"));
  }

  @Test
  void noValueAtAllIsTheRootAddedOrRemoved() {
    Changes deletion = changes("{'a':1}", "");
    Replay replay = new Replay(tree("{'a':1}"), List.of());

    assertThat(replay.apply(deletion.list())).isEmpty();
    assertThat(replay.tree().isMissingNode()).isTrue();
    assertThat(replay.apply(deletion.inverse().list())).isEmpty();
    assertThat(replay.tree()).isEqualTo(tree("{'a':1}"));
  }

  @Test
  void changesOverTheLimitAreMarkedAndNotKept() {
    assertThat(changes("[]", "['" + "é".repeat(2_100) + "']"))
        .isEqualTo(new Changes(Changes.Status.TOO_LARGE, 0, List.of()));
  }

  @Test
  void bytesThatAreNotJsonHaveNoChanges() {
    Random random = new Random(1);
    for (int round = 0; round < 5_000; round++) {
      byte[] before = new byte[1 + random.nextInt(12)];
      for (int at = 0; at < before.length; at++) {
        before[at] = (byte) "{}[]\"\\,:1a \0".charAt(random.nextInt(12));
      }
      byte[] after = before.clone();
      after[random.nextInt(after.length)] = 'x';
      assertThat(ChangeLog.between(before, after, 0).read().status())
          .isIn(Changes.Status.TURNED_OFF, Changes.Status.KEPT);
    }
    assertThat(changes("coins=1", "coins=2").status()).isEqualTo(Changes.Status.TURNED_OFF);
  }

  @Test
  void anyEditReplaysExactlyForwardsAndBackwards() {
    for (int seed = 0; seed < 5_000; seed++) {
      Random random = new Random(seed);
      JsonNode before = value(random, 4);
      JsonNode after = edited(random, before);
      String spelled = seed % 4 == 0 ? after.toPrettyString() : after.toString();
      Changes changes =
          ChangeLog.between(before.toString().getBytes(UTF_8), spelled.getBytes(UTF_8), 0).read();
      if (changes.status() == Changes.Status.TOO_LARGE) {
        assertThat(before.toString().length() + spelled.length()).isGreaterThan(1_000);
        continue;
      }
      Replay replay = new Replay(before, List.of());

      assertThat(replay.apply(changes.list())).as("seed %d", seed).isEmpty();
      assertThat((Object) replay.tree()).as("seed %d", seed).isEqualTo(after);
      assertThat(replay.apply(changes.inverse().list())).as("seed %d", seed).isEmpty();
      assertThat((Object) replay.tree()).as("seed %d", seed).isEqualTo(before);
    }
  }

  private static JsonNode value(Random random, int depth) {
    int kind = depth == 0 ? random.nextInt(3) : random.nextInt(7);
    if (kind < 3) {
      return kind == 0
          ? NODES.numberNode(List.of(1, 12, 123, -1).get(random.nextInt(4)))
          : kind == 1 ? NODES.textNode(name(random)) : NODES.nullNode();
    }
    ObjectNode object = NODES.objectNode();
    ArrayNode list = NODES.arrayNode();
    for (int size = random.nextInt(7); size > 0; size--) {
      JsonNode member = value(random, depth - 1);
      list.add(member);
      object.set(name(random), member);
    }
    return kind < 5 ? object : list;
  }

  private static String name(Random random) {
    return List.of("id", "0", "", "a/~", "\"],", "\\", "é{").get(random.nextInt(7));
  }

  private static JsonNode edited(Random random, JsonNode value) {
    if (random.nextInt(12) == 0) {
      return value(random, 1);
    }
    if (!value.isContainerNode()) {
      return value;
    }
    List<Map.Entry<String, JsonNode>> members = new ArrayList<>(value.properties());
    if (value.isArray()) {
      value.forEach(element -> members.add(Map.entry("", element)));
    }
    members.removeIf(any -> random.nextInt(10) == 0);
    members.replaceAll(it -> Map.entry(it.getKey(), edited(random, it.getValue())));
    if (random.nextInt(4) == 0) {
      members.add(random.nextInt(members.size() + 1), Map.entry(name(random), value(random, 1)));
    }
    if (random.nextInt(10) == 0) {
      Collections.shuffle(members, random);
    }
    ObjectNode object = NODES.objectNode();
    members.forEach(it -> object.set(it.getKey(), it.getValue()));
    return value.isObject()
        ? object
        : NODES.arrayNode().addAll(members.stream().map(Map.Entry::getValue).toList());
  }

  private static String log(String before, String after) {
    return ChangeLog.between(bytes(before), bytes(after), 0).json().replace('"', '\'');
  }

  private static Changes changes(String before, String after) {
    return ChangeLog.between(bytes(before), bytes(after), 0).read();
  }

  private static JsonNode tree(String json) {
    return Json.STANDARD.parse(bytes(json));
  }

  private static byte[] bytes(String json) {
    return json.replace('\'', '"').getBytes(UTF_8);
  }
}
