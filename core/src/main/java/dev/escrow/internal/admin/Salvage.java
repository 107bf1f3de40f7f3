package dev.escrow.internal.admin;

import dev.escrow.error.CorruptDataException;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Payload;
import dev.escrow.internal.format.Stamps;
import dev.escrow.storage.Item;
import dev.escrow.storage.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Makes a head that parses out of one that does not, so that it can be erased or replaced. The
 * result keeps the version and whichever other fields are sound, and its data still counts as
 * damaged: no server may take it for a new profile. Pure.
 */
final class Salvage {
  private static final Value.Bytes NO_FRAME = new Value.Bytes(new byte[] {0});
  private static final Payload LOST = new Payload(null, 0, NO_FRAME, null);
  private static final List<String> KEPT = List.of("owners", "last", "lock", "forced", "erasing");

  private Salvage() {}

  /** Parses a head, or else salvages it. One of a newer format is not damaged, and is refused. */
  static Head parse(Address address, Item item) {
    try {
      return Head.parse(address, item);
    } catch (CorruptDataException damage) {
      return of(address, item);
    }
  }

  /** If the owners are lost, the key stands in for them. */
  static Head of(Address address, Item item) {
    List<String> owners = Content.EMPTY.ownersOrDefault(address);
    Content content = new Content(owners, List.of(), LOST, null, null);
    Head head = new Head(address, item.version(), null, null, content, false, null, Stamps.UNKNOWN);
    for (String name : KEPT) {
      Value value = item.fields().get(name);
      if (value != null) {
        head = withIfSound(head, name, value);
      }
    }
    return head;
  }

  /** The journal partition that a head's pending names, however damaged the rest of it is. */
  static Optional<String> journalOfPending(Item head) {
    return head.fields().get("pending") instanceof Value.Fields pending
            && pending.fields().get("tx") instanceof Value.Text link
        ? Optional.of(link.text().split(" ", 2)[0])
        : Optional.empty();
  }

  static boolean isSalvaged(Head head) {
    return LOST.equals(head.content().data());
  }

  private static Head withIfSound(Head head, String name, Value value) {
    Item sound = head.toItem();
    Map<String, Value> fields = new HashMap<>(sound.fields());
    fields.put(name, value);
    try {
      return Head.parse(head.address(), new Item(sound.key(), sound.version(), fields));
    } catch (CorruptDataException damage) {
      return head;
    }
  }
}
