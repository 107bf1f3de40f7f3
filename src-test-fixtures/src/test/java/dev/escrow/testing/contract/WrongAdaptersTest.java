package dev.escrow.testing.contract;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.storage.Condition;
import dev.escrow.storage.InMemoryStorage;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Storage;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Each adapter here has one mistake that real ones make, and the suite must find it. */
class WrongAdaptersTest {
  private final StorageContract suite = new InMemoryStorageContractTest();

  @Test
  void findsAConditionCheckedBeforeTheWrite() {
    assertFinds(
        suite::oneOfManyRacingCreatesHolds,
        new Wrong() {
          final Phaser allHaveChecked = new Phaser(Probe.THREADS);

          @Override
          public CompletableFuture<Boolean> write(Item item, Condition condition) {
            boolean holds = condition.holdsFor(stored(item.key()).map(Item::version).orElse(null));
            allHaveChecked.arriveAndAwaitAdvance();
            return completedFuture(holds && overwrite(item).equals(item));
          }
        });
  }

  @Test
  void findsADecisionThatIsNotAtomic() {
    assertFinds(
        suite::racingProposalsApplyOneAtATime,
        new Wrong() {
          final Phaser allHaveRead = new Phaser(Probe.THREADS);

          @Override
          public CompletableFuture<Item> decide(Proposal proposal) {
            Item next = proposal.applyTo(stored(proposal.key()).orElse(null));
            allHaveRead.arriveAndAwaitAdvance();
            return completedFuture(overwrite(next));
          }
        });
  }

  @Test
  void findsStaleReads() {
    assertFinds(
        suite::everyKindOfReadSeesTheLastAcknowledgedWrite,
        new Wrong() {
          final Map<Key, Optional<Item>> cache = new ConcurrentHashMap<>();

          @Override
          public CompletableFuture<Optional<Item>> read(Key key) {
            return completedFuture(cache.computeIfAbsent(key, this::stored));
          }
        });
  }

  @Test
  void findsARangeThatLeavesOutItsEnd() {
    assertFinds(
        suite::aRangeHoldsForItsEpochWithBothEndsIncluded,
        new Wrong() {
          @Override
          public CompletableFuture<Boolean> write(Item item, Condition condition) {
            return super.write(
                item,
                condition instanceof Condition.Between range
                    ? new Condition.Between(range.epoch(), range.lowest(), range.highest() - 1)
                    : condition);
          }
        });
  }

  @Test
  void findsAWriteThatMergesFields() {
    assertFinds(
        suite::aWriteReplacesTheWholeItem,
        new Wrong() {
          @Override
          public CompletableFuture<Boolean> write(Item item, Condition condition) {
            Map<String, Value> merged = new HashMap<>(item.fields());
            stored(item.key()).ifPresent(old -> old.fields().forEach(merged::putIfAbsent));
            return super.write(new Item(item.key(), item.version(), merged), condition);
          }
        });
  }

  @Test
  void findsADeleteThatIgnoresTheEpoch() {
    assertFinds(
        suite::aDeleteNeedsTheExactVersion,
        new Wrong() {
          @Override
          public CompletableFuture<Boolean> delete(Key key, Version version) {
            long epoch = stored(key).orElseThrow().version().epoch();
            return super.delete(key, new Version(epoch, version.sequence()));
          }
        });
  }

  @Test
  void findsKeysThatIgnoreCase() {
    assertFinds(
        suite::keysAreComparedExactly,
        new Wrong() {
          @Override
          public CompletableFuture<Optional<Item>> read(Key key) {
            return super.read(new Key(key.partition().toLowerCase(Locale.ROOT), key.sort()));
          }
        });
  }

  @Test
  void findsAPrefixUsedAsAPattern() {
    assertFinds(
        suite::aListTakesItsPartitionAndPrefixLiterally,
        new Wrong() {
          @Override
          public CompletableFuture<List<Item>> list(String partition, String prefix) {
            return super.list(partition, prefix.replaceAll("%$", ""));
          }
        });
  }

  @Test
  void findsAListThatStopsAtItsFirstPage() {
    assertFinds(
        suite::aListHoldsAPartitionOfSeveralMegabytes,
        new Wrong() {
          @Override
          public CompletableFuture<List<Item>> list(String partition, String prefix) {
            return super.list(partition, prefix).thenApply(items -> items.subList(0, 4));
          }
        });
  }

  @Test
  void findsAScanThatPagesByOffset() {
    assertFinds(
        suite::aScanYieldsLastingItemsOnceWhileOthersComeAndGo,
        new Wrong() {
          @Override
          public CompletableFuture<Page> scan(String partitions, String sorts, String cursor) {
            int offset = cursor == null ? 0 : Integer.parseInt(cursor);
            List<Item> page = right.items().stream().skip(offset).limit(50).toList();
            return completedFuture(new Page(page, page.isEmpty() ? null : "" + (offset + 50)));
          }
        });
  }

  @Test
  void findsARulingThatOnlyReads() {
    assertFinds(
        suite::anAttemptThatWasRuledOutNeverWins,
        new Wrong() {
          @Override
          public CompletableFuture<Item> decide(Proposal proposal) {
            return proposal.entry() == null
                ? completedFuture(proposal.applyTo(stored(proposal.key()).orElse(null)))
                : super.decide(proposal);
          }
        });
  }

  @Test
  void findsALoserThatLeavesTheRecordUntouched() {
    assertFinds(
        suite::aLosingProposalStopsTheDeleteOfAnOlderVersion,
        new Wrong() {
          @Override
          public CompletableFuture<Item> decide(Proposal proposal) {
            return stored(proposal.key())
                .filter(record -> Journal.winner(record) != null)
                .map(CompletableFuture::completedFuture)
                .orElseGet(() -> super.decide(proposal));
          }
        });
  }

  @Test
  void findsALimitThatIsOverstated() {
    assertFinds(
        suite::anItemAtTheLimitIsStoredAndOneOverItIsRefused,
        new Wrong() {
          @Override
          public int itemLimit() {
            return super.itemLimit() + 1;
          }
        });
  }

  private static void assertFinds(Consumer<Probe> test, Storage wrong) {
    test.accept(new Probe(new Wrong()));
    assertThatThrownBy(() -> test.accept(new Probe(wrong))).isInstanceOf(AssertionError.class);
  }

  /** Right until a method is overridden. */
  private static class Wrong implements Storage {
    final InMemoryStorage right = new InMemoryStorage();

    Optional<Item> stored(Key key) {
      return right.read(key).join();
    }

    synchronized Item overwrite(Item item) {
      stored(item.key()).ifPresent(old -> right.delete(old.key(), old.version()));
      right.write(item, Condition.ABSENT);
      return item;
    }

    @Override
    public CompletableFuture<Optional<Item>> read(Key key) {
      return right.read(key);
    }

    @Override
    public CompletableFuture<List<Item>> list(String partition, String prefix) {
      return right.list(partition, prefix);
    }

    @Override
    public CompletableFuture<Boolean> write(Item item, Condition condition) {
      return right.write(item, condition);
    }

    @Override
    public CompletableFuture<Boolean> delete(Key key, Version version) {
      return right.delete(key, version);
    }

    @Override
    public CompletableFuture<Item> decide(Proposal proposal) {
      return right.decide(proposal);
    }

    @Override
    public CompletableFuture<Page> scan(String partitions, String sorts, String cursor) {
      return right.scan(partitions, sorts, cursor);
    }

    @Override
    public int itemLimit() {
      return right.itemLimit();
    }
  }
}
