package dev.escrow.testing.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.escrow.storage.Item;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds a journal record to {@link Proposal#applyTo}, allowing what an adapter may vary. */
final class Journal {
  private Journal() {}

  /** Decides, and checks both the answer and what is then stored. */
  static Item decideChecked(Probe storage, Proposal proposal) {
    Item before = storage.read(proposal.key()).orElse(null);
    Item answer = storage.decide(proposal);
    assertStep(before, proposal, answer);
    assertStep(before, proposal, storage.existing(proposal.key()));
    return answer;
  }

  static void assertStep(@Nullable Item before, Proposal proposal, Item after) {
    Item expected = proposal.applyTo(before);
    String what = proposal + " on " + before;
    assertEquals(withoutRuledOut(expected), withoutRuledOut(after), what);
    if (after.fields().containsKey(Proposal.WINNER)) {
      assertTrue(ruledOut(after).containsAll(ruledOut(expected)), what);
    } else {
      assertEquals(ruledOut(expected), ruledOut(after), what);
    }
  }

  static @Nullable String winner(Item record) {
    return record.fields().get(Proposal.WINNER) instanceof Value.Text text ? text.text() : null;
  }

  private static Set<Value> ruledOut(Item record) {
    Value listed = record.fields().getOrDefault(Proposal.RULED_OUT, new Value.Values(List.of()));
    return new HashSet<>(((Value.Values) listed).values());
  }

  private static Item withoutRuledOut(Item record) {
    Map<String, Value> fields = new HashMap<>(record.fields());
    fields.remove(Proposal.RULED_OUT);
    return new Item(record.key(), record.version(), fields);
  }
}
