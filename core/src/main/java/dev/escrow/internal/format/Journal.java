package dev.escrow.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.escrow.ProfileId;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Value;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one record of a transaction id: its decision, its replay guard and its ledger entry.
 *
 * @param winner the attempt that committed, if one has; it never changes
 * @param entry present exactly when there is a winner
 * @param touched when a commit or a ruling last reached the record, by its sender's clock
 * @param ruledOut the attempts that can no longer win
 */
public record Journal(
    @Nullable String winner, @Nullable Entry entry, Instant touched, List<String> ruledOut) {
  /** What the partitions of transactions start with. */
  public static final String TRANSACTIONS = "tx#";

  /** What the partitions of receipts start with. Players choose no id that reaches them. */
  public static final String RECEIPTS = "receipt#";

  /** What the partitions of undos start with. Their id is the attempt that they take back. */
  public static final String UNDOS = "undo#";

  /** The sort key of a journal record. */
  public static final String SORT = "decision";

  private static final int HASH_BYTES = 18;

  public static String partitionOfTransaction(String id) {
    return TRANSACTIONS + hash(id);
  }

  public static String partitionOfReceipt(String id) {
    return RECEIPTS + hash(id);
  }

  public static String partitionOfUndo(String attempt) {
    return UNDOS + hash(attempt);
  }

  public static boolean isJournal(String partition) {
    return partition.startsWith(TRANSACTIONS)
        || partition.startsWith(RECEIPTS)
        || partition.startsWith(UNDOS);
  }

  public static Key key(String partition) {
    return new Key(partition, SORT);
  }

  /** Asks that the attempt win, unless another has or it is ruled out. */
  public static Proposal commit(Link link, Entry entry, long randomEpoch) {
    return proposal(link, entry.toValue(), randomEpoch, entry.time());
  }

  /** Asks that the attempt never win, unless it already has. */
  public static Proposal ruleOut(Link link, long randomEpoch, Instant now) {
    return proposal(link, null, randomEpoch, now);
  }

  public static Journal parse(Item item, @Nullable ProfileId subject) {
    FieldReader fields = FieldReader.of(item, "journal", subject);
    String winner = fields.textOrNull(Proposal.WINNER);
    if (winner == null && fields.has(Proposal.ENTRY)) {
      throw fields.damaged(Proposal.WINNER);
    }
    return new Journal(
        winner,
        winner == null ? null : fields.nested(Proposal.ENTRY, Entry::read),
        Instant.ofEpochMilli(fields.whole(Proposal.TOUCHED)),
        winner == null ? fields.texts(Proposal.RULED_OUT) : List.of());
  }

  /** The record's next version, with another entry and the same decision. */
  public static Item withEntry(Item stored, Entry entry) {
    return FieldWriter.amend(stored, Proposal.ENTRY, entry.toValue());
  }

  /**
   * Whether the record names this attempt. Another's win settles nothing by itself: it may be old
   * enough to be pruned before this attempt's commit arrives.
   */
  public boolean decides(String attempt) {
    return wonBy(attempt) || ruledOut.contains(attempt);
  }

  public boolean wonBy(String attempt) {
    return attempt.equals(winner);
  }

  private static Proposal proposal(Link link, @Nullable Value entry, long epoch, Instant time) {
    return new Proposal(
        key(link.journal()),
        link.attempt(),
        entry,
        epoch,
        entry == null ? FieldReader.FIRST_FORMAT : FieldReader.FORMAT,
        time.toEpochMilli());
  }

  /** A fresh digest of the kind that keys journal records. */
  public static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException impossible) {
      throw new AssertionError("every JDK has SHA-256", impossible);
    }
  }

  private static String hash(String id) {
    byte[] digest = sha256().digest(id.getBytes(UTF_8));
    return Base64.getUrlEncoder().encodeToString(Arrays.copyOf(digest, HASH_BYTES));
  }
}
