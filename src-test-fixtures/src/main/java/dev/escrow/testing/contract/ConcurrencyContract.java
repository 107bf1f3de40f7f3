package dev.escrow.testing.contract;

import static dev.escrow.testing.contract.Journal.assertStep;
import static dev.escrow.testing.contract.Probe.THREADS;
import static dev.escrow.testing.contract.Probe.await;
import static dev.escrow.testing.contract.Probe.race;
import static dev.escrow.testing.contract.Samples.KEY;
import static dev.escrow.testing.contract.Samples.assertSameItems;
import static dev.escrow.testing.contract.Samples.commit;
import static dev.escrow.testing.contract.Samples.item;
import static dev.escrow.testing.contract.Samples.ruling;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Version;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Calls that race, that are cancelled, or that start in another call's callback. */
interface ConcurrencyContract {
  @Test
  default void oneOfManyRacingCreatesHolds(Probe storage) {
    for (int round = 0; round < 20; round++) {
      Key key = new Key("race", "round" + round);
      List<Boolean> held = race(thread -> storage.write(item(key, thread, 1), Condition.ABSENT));

      assertEquals(1, Collections.frequency(held, true), "creates that held");
      assertEquals(Optional.of(item(key, held.indexOf(true), 1)), storage.read(key));
    }
  }

  @Test
  default void oneOfManyRacingWritesAndDeletesHolds(Probe storage) {
    for (int round = 0; round < 20; round++) {
      Key key = new Key("race", "round" + round);
      Version version = storage.create(item(key, 100, 1)).version();
      List<Boolean> held =
          race(
              thread ->
                  thread % 2 == 0
                      ? storage.write(item(key, thread, 2), Condition.exactly(version))
                      : storage.delete(key, version));

      assertEquals(1, Collections.frequency(held, true), "writes and deletes that held");
      int first = held.indexOf(true);
      assertEquals(
          first % 2 == 0 ? Optional.of(item(key, first, 2)) : Optional.empty(), storage.read(key));
    }
  }

  @Test
  default void racingIncrementsAreNeverLostOrTorn(Probe storage) {
    storage.create(item(KEY, 1, 0));

    List<Long> increments =
        race(thread -> IntStream.range(0, 25).filter(turn -> tryIncrement(storage)).count());

    long total = increments.stream().mapToLong(Long::longValue).sum();
    assertTrue(total >= 25, "a write fails only because another held");
    assertEquals(Optional.of(item(KEY, 1, total)), storage.read(KEY));
  }

  private static boolean tryIncrement(Probe storage) {
    Item seen = storage.existing(KEY);
    long count = seen.version().sequence();
    assertEquals(item(KEY, 1, count), seen, "the version and the fields of one write");
    return storage.write(item(KEY, 1, count + 1), Condition.exactly(seen.version()));
  }

  @Test
  default void everyKindOfReadSeesTheLastAcknowledgedWrite(Probe storage) {
    race(
        thread -> {
          Key key = new Key("thread" + thread, "head");
          Item last = storage.create(item(key, 1, 0));
          for (int sequence = 1; sequence <= 10; sequence++) {
            Item next = item(key, 1, sequence);
            assertTrue(storage.write(next, Condition.exactly(last.version())));
            assertEquals(Optional.of(next), storage.read(key));
            assertEquals(List.of(next), storage.list(key.partition(), ""));
            assertEquals(List.of(next), storage.scan(key.partition(), ""));
            last = next;
          }
          return last;
        });
  }

  @Test
  default void aListHoldsLastingItemsWhileOthersComeAndGo(Probe storage) {
    List<Item> lasting = storage.createAll(10, i -> item(new Key("p", i + "lasting"), 1, 1));

    race(
        thread -> {
          for (int turn = 0; turn < 10; turn++) {
            Item passing = storage.create(item(new Key("p", thread + "passing"), turn, 1));
            List<Item> listed = storage.list("p", "");
            assertTrue(listed.containsAll(lasting) && listed.contains(passing));
            assertTrue(storage.delete(passing.key(), passing.version()));
          }
          return thread;
        });
  }

  /** Each proposal raises the sequence, so the answers give the order in which they applied. */
  @Test
  default void racingProposalsApplyOneAtATime(Probe storage) {
    Random random = new Random(1);
    for (int round = 0; round < 30; round++) {
      Key key = new Key("journal" + round, "record");
      List<Proposal> proposals = new ArrayList<>();
      for (int i = 0; i < THREADS; i++) {
        String attempt = "attempt" + random.nextInt(3);
        proposals.add(random.nextBoolean() ? commit(key, attempt, i) : ruling(key, attempt, i));
      }
      List<Item> answers = race(thread -> storage.decide(proposals.get(thread)));

      Comparator<Integer> applied = Comparator.comparing(i -> answers.get(i).version().sequence());
      Item before = null;
      for (int i : IntStream.range(0, THREADS).boxed().sorted(applied).toList()) {
        assertStep(before, proposals.get(i), answers.get(i));
        before = answers.get(i);
      }
      assertEquals(THREADS, storage.existing(key).version().sequence());
    }
  }

  @Test
  default void cancelledCallsApplyWhollyOrNotAtAllAndHoldNothingUp(Probe storage) {
    List<Item> items =
        IntStream.range(0, 100).mapToObj(i -> item(new Key("p", "s" + i), 1, i)).toList();
    items.forEach(item -> storage.async().write(item, Condition.ABSENT).cancel(true));

    for (Item item : items) {
      storage.read(item.key()).ifPresent(stored -> assertEquals(item, stored));
      storage.write(item, Condition.ABSENT);
    }
    assertSameItems(items, storage.list("p", ""), "the items, sent again");
  }

  /** An adapter that waits for its own threads inside a call deadlocks here. */
  @Test
  default void aCallCanStartInTheCallbackOfAnother(Probe storage) {
    List<CompletableFuture<Optional<Item>>> chains = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      Item item = item(new Key("p", "s" + i), 1, i);
      chains.add(
          storage
              .async()
              .write(item, Condition.ABSENT)
              .thenCompose(held -> storage.async().read(item.key())));
    }

    for (int i = 0; i < chains.size(); i++) {
      assertEquals(i, await(chains.get(i)).orElseThrow().version().sequence());
    }
  }
}
