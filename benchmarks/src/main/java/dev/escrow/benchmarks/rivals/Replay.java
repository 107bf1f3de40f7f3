package dev.escrow.benchmarks.rivals;

import static java.util.Objects.requireNonNull;

import dev.escrow.benchmarks.rig.Many;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Storage;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Sends the three requests of a trade with no protocol around them: copies of a head and a journal
 * entry that a real trade left. It shows what those requests cost the server. One call at a time
 * for each caller.
 */
public final class Replay {
  private final Storage storage;
  private final Item head;
  private final Value entry;
  private final AtomicLong sequence = new AtomicLong();

  /** The storage must hold a traded profile that is still in its session. */
  public Replay(Storage storage, int callers) {
    this.storage = storage;
    this.head = anyItem("profile#", "pending");
    this.entry = requireNonNull(anyItem("tx#", Proposal.ENTRY).fields().get(Proposal.ENTRY));
    Many.atOnce(2 * callers, slot -> storage.write(copy(slot, 0), Condition.ABSENT));
  }

  /** Fails if a write is rejected. */
  public CompletableFuture<Item> trade(int caller) {
    long next = sequence.incrementAndGet();
    Key journal = new Key("replay#" + next, "decision");
    return prepare(2 * caller, next)
        .thenCompose(done -> prepare(2 * caller + 1, next))
        .thenCompose(done -> storage.decide(new Proposal(journal, "attempt", entry, 1, 1, next)));
  }

  private CompletableFuture<Void> prepare(int slot, long next) {
    return storage
        .write(copy(slot, next), new Condition.Between(1, 0, next))
        .thenAccept(
            written -> {
              if (!written) {
                throw new IllegalStateException("a replayed write was rejected");
              }
            });
  }

  private Item copy(int slot, long next) {
    return new Item(new Key("replay#" + slot, "head"), new Version(1, next), head.fields());
  }

  private Item anyItem(String partitionPrefix, String field) {
    return storage.scan(partitionPrefix, "", null).join().items().stream()
        .filter(item -> item.fields().containsKey(field))
        .findFirst()
        .orElseThrow();
  }
}
