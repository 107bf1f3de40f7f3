package dev.escrow.testing;

import dev.escrow.ProfileId;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.text.Texts;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One storage call, whose fault and ending are filled in as they happen. Thread-safe. */
public final class Call {
  /**
   * One try at committing a transaction. Immutable.
   *
   * @param journal the partition of the transaction's journal record
   * @param token tells this try from others with the same id
   */
  public record Attempt(String journal, String token) {}

  private final Step step;
  private final Key key;
  private final @Nullable Item item;
  private final @Nullable Proposal proposal;
  private final boolean write;
  private final long startNanos;
  private volatile Fault fault = Fault.NONE;
  private volatile OptionalLong endNanos = OptionalLong.empty();
  private volatile @Nullable Object answer;

  Call(
      Step step,
      Key key,
      @Nullable Item item,
      @Nullable Proposal proposal,
      boolean write,
      long startNanos) {
    this.step = step;
    this.key = key;
    this.item = item;
    this.proposal = proposal;
    this.write = write;
    this.startNanos = startNanos;
  }

  /** The partition of the journal record of the transaction with this id. */
  public static String journalOf(String transactionId) {
    return Journal.partitionOfTransaction(transactionId);
  }

  /** What the call is for. */
  public Step step() {
    return step;
  }

  /** The key; for a listing or a scan, the prefixes. */
  public Key key() {
    return key;
  }

  /** The profile whose data or inbox the call touches, if any. */
  public Optional<ProfileId> profile() {
    String[] parts = key.partition().split("#", 3);
    return step != Step.SCAN && Step.isProfile(key) && parts.length == 3
        ? Optional.of(new ProfileId(parts[1], parts[2]))
        : Optional.empty();
  }

  /** Whether the call touches an inbox. */
  public boolean isInbox() {
    return Step.isInbox(key);
  }

  /** The {@link dev.escrow.Escrow#serverId() server} whose beat or requests it touches, if any. */
  public Optional<String> server() {
    String partition = key.partition();
    return step != Step.SCAN && Step.isPresence(key)
        ? Optional.of(partition.substring(partition.indexOf('#') + 1))
        : Optional.empty();
  }

  /** Whether the call writes, deletes or decides, and so takes write capacity. */
  public boolean isWrite() {
    return write;
  }

  /** The item, if the call writes a whole one. */
  public Optional<Item> item() {
    return Optional.ofNullable(item);
  }

  /**
   * The attempt that the call decides or rules out, or whose draft is in the head that it writes.
   */
  public Optional<Attempt> attempt() {
    if (proposal != null) {
      return Optional.of(new Attempt(key.partition(), proposal.attempt()));
    }
    return item()
        .filter(written -> key.sort().equals(Address.HEAD))
        .flatMap(head -> Address.parse(key.partition()).map(address -> Head.parse(address, head)))
        .map(head -> head.content().pending())
        .map(pending -> new Attempt(pending.link().journal(), pending.link().attempt()));
  }

  /** Whether the attempt has won, once a decision or a ruling has reached the journal. */
  public Optional<Boolean> won() {
    return proposal != null && answer instanceof Item record
        ? Optional.of(Journal.parse(record, null).wonBy(proposal.attempt()))
        : Optional.empty();
  }

  /** What was made to go wrong. */
  public Fault fault() {
    return fault;
  }

  /** When the call was made, on the cluster's clock or {@link System#nanoTime()}. */
  public long startNanos() {
    return startNanos;
  }

  /** When a reply or an error reached the server, if one has. */
  public OptionalLong endNanos() {
    return endNanos;
  }

  /**
   * What the storage method last returned or failed with, whether or not the server heard. Empty
   * until the call arrives.
   */
  public Optional<Object> answer() {
    return Optional.ofNullable(answer);
  }

  void suffer(Fault injected) {
    fault = injected;
  }

  void answered(@Nullable Object given) {
    answer = given;
  }

  void ended(long nanos) {
    endNanos = OptionalLong.of(nanos);
  }

  @Override
  public String toString() {
    String text = step + " " + Texts.quote(key.partition()) + " " + Texts.quote(key.sort());
    return fault.kind() == Fault.Kind.NONE ? text : text + " [" + fault + "]";
  }
}
