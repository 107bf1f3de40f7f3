package dev.escrow.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.format.Link;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Tells, in bounded memory, whose recent history may be broken. In a whole history each link occurs
 * twice: as a record, and as the next record's or the head's link to it. So their digests cancel.
 * Addresses share buckets, and a scan is no snapshot, so this only raises suspicions.
 */
final class ChainSums {
  private static final int BUCKETS = 1 << 18;

  private final Predicate<Link> isRecent;
  private final MessageDigest digest = Journal.sha256();
  private final Map<Integer, Long> sums = new HashMap<>();

  ChainSums(Predicate<Link> isRecent) {
    this.isRecent = isRecent;
  }

  void add(Recorded record) {
    for (Entry.Member member : record.entry().members()) {
      Address address = member.address();
      if (address != null && member.changes().wasWritten()) {
        add(address, record.link());
        add(address, member.previous());
      }
    }
  }

  void add(Address address, @Nullable Link link) {
    if (link != null && isRecent.test(link)) {
      byte[] both = (link.attempt() + " " + address.partition()).getBytes(UTF_8);
      long bits = ByteBuffer.wrap(digest.digest(both)).getLong();
      sums.merge(bucketOf(address), bits, (sum, more) -> sum.equals(more) ? null : sum ^ more);
    }
  }

  boolean suspects(Address address) {
    return sums.containsKey(bucketOf(address));
  }

  boolean suspectsNobody() {
    return sums.isEmpty();
  }

  private static int bucketOf(Address address) {
    return Math.floorMod(address.partition().hashCode(), BUCKETS);
  }
}
