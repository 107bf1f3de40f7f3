package dev.escrow.internal.admin;

import static java.util.Objects.requireNonNull;

import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.format.Link;
import dev.escrow.storage.Proposal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A transaction that a link shows to have committed, and whose record a backup lost.
 *
 * @param holders the parties that have had it
 * @param drafts the parties that have it as their pending
 */
record LostTransaction(Link link, List<Chain> holders, List<Chain> drafts) {
  private static final String MEMO = "rebuilt after a table restore, which lost its record";

  static boolean isRebuilt(Entry entry) {
    return entry.copied() && MEMO.equals(entry.memo());
  }

  /** As {@link #isWhole}, by a rebuilt record, which still counts a party that was erased since. */
  boolean isWholeIn(Recorded rebuilt) {
    int found = rebuilt.entry().members().size();
    return isWhole() || link.stamp().filter(it -> it.changedParties() == found).isPresent();
  }

  /** Whether every party that it changed has been found. Release 0.1.0 did not count them. */
  boolean isWhole() {
    return link.stamp().filter(it -> it.changedParties() == parties().size()).isPresent();
  }

  List<Address> parties() {
    return Stream.concat(holders.stream(), drafts.stream()).map(Chain::address).toList();
  }

  /**
   * Stores what is known of it as its record, which commits the drafts and keeps its id used. False
   * if a server has ruled the attempt out since the restore, or has used its id again.
   */
  CompletableFuture<Boolean> rebuild(Job job) {
    List<Entry.Member> members = new ArrayList<>();
    holders.forEach(it -> members.add(member(it.address(), it.content().owners(), null)));
    for (Chain party : drafts) {
      Content content = party.content();
      members.add(
          member(party.address(), requireNonNull(content.pending()).owners(), content.last()));
    }
    Instant time = link.stamp().map(Link.Stamp::time).orElse(job.now());
    Proposal commit =
        Journal.commit(
            link, new Entry(null, time, MEMO, members, false, true, null), job.random().epoch());
    return job.send(StorageCall.decide(commit))
        .thenApply(item -> Journal.parse(item, null).wonBy(link.attempt()));
  }

  private static Entry.Member member(
      Address address, List<String> owners, @Nullable Link previous) {
    return new Entry.Member(address, !address.inbox(), owners, previous);
  }
}
