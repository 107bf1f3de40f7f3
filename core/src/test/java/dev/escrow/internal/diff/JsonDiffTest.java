package dev.escrow.internal.diff;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.escrow.internal.codec.json.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JsonDiffTest {
  private static JsonNode json(String text) {
    return Json.STANDARD.parse(text.replace('\'', '"').getBytes(UTF_8));
  }

  private static List<Change> diff(String before, String after) {
    return JsonDiff.between(json(before), json(after));
  }

  @Test
  void aFieldIsReplacedAddedOrRemovedAtItsPath() {
    assertThat(diff("{'bag':{'coins':1,'hat':null},'x':[]}", "{'bag':{'coins':2,'cup':{}},'x':{}}"))
        .containsExactly(
            new Change.Replaced(List.of("bag", "coins"), json("1"), json("2")),
            new Change.Removed(List.of("bag", "hat"), json("null")),
            new Change.Added(List.of("bag", "cup"), json("{}")),
            new Change.Replaced(List.of("x"), json("[]"), json("{}")));
  }

  @Test
  void theOrderOfKeysAndTheSpellingOfNumbersAreNoChangeButATypeIs() {
    assertThat(diff("[{'a':100,'b':0.5}]", "[{'b':0.50,'a':1e2}]")).isEmpty();
    assertThat(diff("{'a':1,'b':null}", "{'a':'1','b':'null'}")).hasSize(2);
  }

  @Test
  void anElementThatOnlyShiftedIsNoChange() {
    assertThat(diff("['axe','bow','cup','cup']", "['bow','cup','cup','hat']"))
        .containsExactly(
            new Change.Left(List.of(), 0, json("'axe'")),
            new Change.Joined(List.of(), 3, json("'hat'")));
  }

  @Test
  void aListInAnotherOrderHasNothingThatJoinedOrLeft() {
    assertThat(diff("[1,2,3]", "[3,1,2]")).containsExactly(new Change.Reordered(List.of()));
  }

  @Test
  void whatLeftAndJoinedIsExactlyTheDifferenceOfAnyTwoLists() {
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < 5_000; round++) {
      List<Integer> before = random.ints(random.nextInt(8), 0, 4).boxed().toList();
      List<Integer> after = random.ints(random.nextInt(8), 0, 4).boxed().toList();
      List<Integer> stayed = new ArrayList<>(before);
      List<Integer> found = new ArrayList<>(after);
      List<Change> changes = diff(before.toString(), after.toString());
      Set<JsonNode> left = new HashSet<>();
      Set<JsonNode> joined = new HashSet<>();
      for (Change change : changes) {
        if (change instanceof Change.Left it) {
          assertThat(stayed.set(it.index(), -1)).isEqualTo(it.element().asInt());
          left.add(it.element());
        } else if (change instanceof Change.Joined it) {
          assertThat(found.set(it.index(), -1)).isEqualTo(it.element().asInt());
          joined.add(it.element());
        }
      }
      stayed.removeIf(it -> it < 0);
      found.removeIf(it -> it < 0);

      assertThat(Collections.disjoint(left, joined)).isTrue();
      assertThat(stayed).containsExactlyInAnyOrderElementsOf(found);
      assertThat(stayed.equals(found) || changes.contains(new Change.Reordered(List.of())))
          .isTrue();
    }
  }

  @Test
  void aLongListThatShiftsHasTwoChanges() {
    String before = IntStream.range(0, 200_000).boxed().toList().toString();
    String after = IntStream.range(1, 200_001).boxed().toList().toString();

    assertThat(diff(before, after)).hasSize(2);
  }
}
