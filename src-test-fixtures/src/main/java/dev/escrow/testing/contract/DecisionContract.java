package dev.escrow.testing.contract;

import static dev.escrow.testing.contract.Journal.decideChecked;
import static dev.escrow.testing.contract.Journal.winner;
import static dev.escrow.testing.contract.Samples.AWKWARD;
import static dev.escrow.testing.contract.Samples.KEY;
import static dev.escrow.testing.contract.Samples.commit;
import static dev.escrow.testing.contract.Samples.entryOf;
import static dev.escrow.testing.contract.Samples.ruling;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Deciding a journal record, one proposal at a time. */
interface DecisionContract {
  @Test
  default void theFirstWinnerStands(Probe storage) {
    assertEquals("a", winner(decideChecked(storage, commit(KEY, "a", 1))));
    assertEquals("a", winner(decideChecked(storage, commit(KEY, "b", 2))));
    assertEquals("a", winner(decideChecked(storage, ruling(KEY, "a", 3))));
    assertEquals("a", winner(decideChecked(storage, commit(KEY, "a", 4))));
  }

  @Test
  default void anAttemptThatWasRuledOutNeverWins(Probe storage) {
    decideChecked(storage, ruling(KEY, "ab", 1));
    decideChecked(storage, ruling(KEY, "c", 2));
    decideChecked(storage, ruling(KEY, "c", 3));

    assertNull(winner(decideChecked(storage, commit(KEY, "ab", 4))));
    assertNull(winner(decideChecked(storage, commit(KEY, "c", 5))));
    assertEquals("a", winner(decideChecked(storage, commit(KEY, "a", 6))));
    assertEquals("a", winner(decideChecked(storage, commit(KEY, "ab", 7))));
  }

  @Test
  default void onlyTheFirstProposalSetsEpochAndFormat(Probe storage) {
    decideChecked(storage, new Proposal(KEY, "a", null, Long.MAX_VALUE, 1, 20));
    Item record = decideChecked(storage, new Proposal(KEY, "b", entryOf("b"), 5, 2, 10));

    assertEquals(new Version(Long.MAX_VALUE, 2), record.version());
    assertEquals(new Value.Whole(1), record.fields().get(Proposal.FORMAT));
    assertEquals(new Value.Whole(10), record.fields().get(Proposal.TOUCHED));
  }

  @Test
  default void aLosingProposalStopsTheDeleteOfAnOlderVersion(Probe storage) {
    Item seen = storage.decide(commit(KEY, "a", 1));
    Item touched = storage.decide(commit(KEY, "b", 1));

    assertFalse(storage.delete(KEY, seen.version()));
    assertTrue(storage.delete(KEY, touched.version()));
    assertEquals("c", winner(decideChecked(storage, commit(KEY, "c", 2))));
  }

  @Test
  default void aRewrittenRecordKeepsItsRulingsAndItsOtherFields(Probe storage) {
    Item record = storage.decide(ruling(KEY, "a", 1));
    Map<String, Value> fields = new HashMap<>(record.fields());
    fields.put("note", new Value.Text("kept"));
    rewrite(storage, record, fields);

    decideChecked(storage, ruling(KEY, "b", 2));
    assertNull(winner(decideChecked(storage, commit(KEY, "a", 3))));
    assertEquals("c", winner(decideChecked(storage, commit(KEY, "c", 4))));
  }

  @Test
  default void anEmptySetOfRulingsCanGrow(Probe storage) {
    Value none = new Value.Values(List.of());
    storage.create(new Item(KEY, new Version(1, 1), Map.of(Proposal.RULED_OUT, none)));

    decideChecked(storage, ruling(KEY, "a", 1));
    assertNull(winner(decideChecked(storage, commit(KEY, "a", 2))));
  }

  @Test
  default void aLateCommitDoesNotBringAnErasedEntryBack(Probe storage) {
    Item record = storage.decide(commit(KEY, "a", 1));
    Map<String, Value> fields = new HashMap<>(record.fields());
    fields.remove(Proposal.ENTRY);
    rewrite(storage, record, fields);

    for (String attempt : List.of("a", "b")) {
      assertNull(decideChecked(storage, commit(KEY, attempt, 2)).fields().get(Proposal.ENTRY));
    }
  }

  @Test
  default void anySequenceOfProposalsFollowsTheDefinition(Probe storage) {
    Random random = new Random(1);
    for (String text : AWKWARD) {
      Key key = new Key(text, text);
      for (int time = 0; time < 4; time++) {
        String attempt = random.nextBoolean() ? text : "a";
        boolean commits = random.nextInt(3) == 0;
        decideChecked(storage, commits ? commit(key, attempt, time) : ruling(key, attempt, time));
      }
    }
  }

  private static void rewrite(Probe storage, Item record, Map<String, Value> fields) {
    Version old = record.version();
    Item next = new Item(record.key(), new Version(old.epoch(), old.sequence() + 1), fields);
    assertTrue(storage.write(next, Condition.exactly(old)));
  }
}
