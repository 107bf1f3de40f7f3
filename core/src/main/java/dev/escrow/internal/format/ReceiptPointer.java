package dev.escrow.internal.format;

import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.time.Instant;
import java.util.Locale;

/**
 * Leads from a profile to one of its receipts. Pruning breaks the links of a history and keeps its
 * receipts, so it leaves these. They have a partition of their own, which no load reads.
 *
 * @param order the sort key, which rises with the receipt's time
 */
public record ReceiptPointer(Address address, String order, Link link) {
  /** The field that marks a receipt's journal record once its pointers are stored. */
  public static final String INDEXED = "indexed";

  private static final String PREFIX = "receipts-of#";

  public static ReceiptPointer to(Address address, Instant time, Link link) {
    String order = String.format(Locale.ROOT, "%015d#%s", time.toEpochMilli(), link.journal());
    return new ReceiptPointer(address, order, link);
  }

  public static String partitionOf(Address address) {
    return PREFIX + address.partition();
  }

  public static ReceiptPointer parse(Address address, Item item) {
    FieldReader fields = FieldReader.of(item, "receipt pointer", address.id());
    return new ReceiptPointer(address, item.key().sort(), Link.read(fields, "tx"));
  }

  /** It never changes, so every copy has the same version. */
  public Item toItem() {
    return new FieldWriter()
        .put("tx", link.toValue())
        .toItem(new Key(partitionOf(address), order), new Version(1, 0));
  }

  /** The next version of a receipt's record, once its pointers are stored. */
  public static Item markedIndexed(Item receipt) {
    return FieldWriter.amend(receipt, INDEXED, new Value.Whole(1));
  }
}
