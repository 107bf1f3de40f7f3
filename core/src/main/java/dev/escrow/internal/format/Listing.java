package dev.escrow.internal.format;

import dev.escrow.storage.Item;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a listing of a profile's partition found. It is no snapshot: the chunks need not match the
 * head.
 *
 * @param firstFormat whether release 0.1.0 wrote the head, so that its holder reads nothing newer
 * @param waiters first in line first
 */
public record Listing(
    @Nullable Head head, boolean firstFormat, List<Waiter> waiters, List<Item> chunks) {
  public static Listing parse(Address address, List<Item> items) {
    Head head = null;
    boolean firstFormat = false;
    List<Waiter> waiters = new ArrayList<>();
    List<Item> chunks = new ArrayList<>();
    for (Item item : items) {
      String sort = item.key().sort();
      if (sort.equals(Address.HEAD)) {
        head = Head.parse(address, item);
        firstFormat =
            new Value.Whole(FieldReader.FIRST_FORMAT).equals(item.fields().get(Proposal.FORMAT));
      } else if (sort.startsWith(Waiter.PREFIX)) {
        waiters.add(Waiter.parse(address, item));
      } else if (Chunk.snapshotOf(item.key()).isPresent()) {
        chunks.add(item);
      }
    }
    Collections.sort(waiters);
    return new Listing(head, firstFormat, waiters, chunks);
  }
}
