package dev.escrow.internal.codec;

import static dev.escrow.internal.codec.Stores.accept;
import static dev.escrow.internal.codec.Stores.json;
import static dev.escrow.internal.codec.Stores.open;
import static dev.escrow.internal.codec.Stores.reopen;
import static dev.escrow.internal.codec.Stores.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import dev.escrow.error.InvalidDataException;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** A value that is equal after a reload must also behave the same. */
class BehaviourTest {
  static class Sword {
    public int damage;
  }

  static class Knight {
    public Sword hand;
    public List<Sword> bag = new ArrayList<>();
    public List<Sword> bank = new ArrayList<>();
    public int[][] grid;
  }

  private static void refused(Consumer<Knight> change, String... words) {
    var knight = new Knight();
    change.accept(knight);
    assertThatThrownBy(() -> accept(schema(new Knight()), knight))
        .isInstanceOf(InvalidDataException.class)
        .hasMessageContainingAll(words);
  }

  @Test
  void oneMutableObjectInTwoPlacesIsRefusedWithBothPaths() {
    refused(
        k -> {
          k.hand = new Sword();
          k.bag.add(k.hand);
        },
        "hand is the same",
        "bag[0]",
        "@JsonIdentityInfo");
    refused(k -> k.bag = Collections.nCopies(2, new Sword()), "bag[1] is the same", "bag[0]");
    refused(k -> k.bank = k.bag, "bank is the same java.util.ArrayList as bag");
    int[] row = new int[2];
    refused(k -> k.grid = new int[][] {row, row}, "grid[1]", "grid[0]");
  }

  record Potion(List<String> effects) {}

  static class Alchemist {
    public List<Potion> potions = List.of();
    public List<Potion> shelf = potions;
  }

  @Test
  void aValueMayBeInManyPlaces() {
    var alchemist = new Alchemist();
    var potion = new Potion(new ArrayList<>(List.of("heal")));
    alchemist.potions = List.of(potion, potion);
    alchemist.shelf = alchemist.potions;
    assertThat(accept(schema(new Alchemist()), alchemist).get().shelf).hasSize(2);
  }

  @JsonIdentityInfo(generator = ObjectIdGenerators.UUIDGenerator.class)
  static class Relic {
    public int power;
    public Relic twin;
  }

  static class Priest {
    public Relic hand;
    public List<Relic> bag = new ArrayList<>();
  }

  @Test
  void anObjectWithAnIdentityStaysOneObject() {
    var priest = new Priest();
    priest.hand = new Relic();
    priest.hand.twin = priest.hand;
    priest.bag.addAll(List.of(new Relic(), priest.hand));
    var schema = schema(new Priest());

    Priest read = reopen(schema, accept(schema, priest)).get();

    assertThat(read.bag.get(1)).isSameAs(read.hand).isSameAs(read.hand.twin);
    String id = "'" + new UUID(1, 2) + "'";
    read =
        open(schema, "{'bag':[{'@id':%1$s,'power':3,'twin':null}],'hand':%1$s}".formatted(id))
            .get();
    assertThat(read.bag).containsExactly(read.hand);
  }

  record Ranked(SortedSet<String> sorted, Map<String, Integer> any, Queue<Integer> jobs) {}

  @Test
  void aComparatorThatWouldBeLostIsRefusedEvenWhileThereIsNothingToOrder() {
    var reversed = new TreeSet<String>(Comparator.reverseOrder());
    assertThatThrownBy(() -> schema(new Ranked(reversed, null, null)))
        .isInstanceOf(InvalidDataException.class)
        .hasMessageContainingAll("template", "sorted is a java.util.TreeSet", "its comparator");
    assertThatThrownBy(() -> schema(new Ranked(null, null, new PriorityQueue<>())))
        .hasMessageContainingAll("jobs", "its sorting");
  }

  record Names(Map<String, Integer> byName) {}

  @Test
  void aPlainRecordIsHeldToTheSameRule() {
    var schema = schema(new Names(Map.of()));
    var anyCase = new Names(new TreeMap<>(String.CASE_INSENSITIVE_ORDER));
    anyCase.byName.put("a", 1);
    assertThatThrownBy(() -> accept(schema, anyCase)).hasMessageContaining("its comparator");
    assertThat(json(accept(schema, new Names(new TreeMap<>(Map.of("b", 1, "a", 2))))))
        .isEqualTo("{'byName':{'a':2,'b':1}}");
  }

  static class Board {
    public SortedSet<Integer> best = new TreeSet<>(Comparator.reverseOrder());
    public Set<Sword> swords = new TreeSet<>(Comparator.comparing(sword -> sword.damage));
    public Map<String, Integer> sorted = new TreeMap<>();
    public Map<String, Integer> recent = new LinkedHashMap<>(4, 1, true);
    public Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
    public Queue<Integer> jobs = new PriorityQueue<>();
    public Queue<Integer> few = new LinkedBlockingQueue<>(1);
    public Map<String, Integer> plain = new HashMap<>();
  }

  @Test
  void aBeanKeepsTheCollectionsThatItsInitializersMake() {
    var schema = schema(new Board());
    Board board = schema.template().get();
    board.best.add(1);
    board.swords.add(new Sword());
    board.sorted.put("b", 1);
    board.recent.put("a", 1);
    board.recent.put("b", 1);
    board.days.add(DayOfWeek.FRIDAY);
    board.jobs.add(2);
    board.few.add(1);

    Board read = reopen(schema, accept(schema, board)).get();
    read.best.add(2);
    read.sorted.put("a", 1);
    read.recent.put("a", 2);
    read.days.add(DayOfWeek.MONDAY);
    read.jobs.add(1);

    assertThat(read.best).containsExactly(2, 1);
    assertThat(read.swords.add(new Sword())).isFalse();
    assertThat(read.sorted.keySet()).containsExactly("a", "b");
    assertThat(read.recent.keySet()).containsExactly("b", "a");
    assertThat(read.days).containsExactly(DayOfWeek.MONDAY, DayOfWeek.FRIDAY);
    assertThat(read.jobs.peek()).isEqualTo(1);
    assertThat(read.few.offer(2)).isFalse();
  }

  @Test
  void aCollectionThatReplacesAPlainOneMayNotBringItsOwnRules() {
    Map<String, Map<String, Integer>> losses = new HashMap<>();
    losses.put("its sorting", new TreeMap<>());
    losses.put("its access order", new LinkedHashMap<>(4, 1, true));
    losses.put("its class", new WeakHashMap<>());
    losses.forEach(
        (loss, map) -> {
          var board = new Board();
          board.plain = map;
          assertThatThrownBy(() -> accept(schema(new Board()), board))
              .hasMessageContainingAll("plain is a", loss);
        });
  }
}
