package dev.escrow.internal.admin;

import static java.util.Objects.requireNonNull;

import dev.escrow.Changes;
import dev.escrow.ProfileId;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.admin.Trail;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Link;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Finds a text in a profile's histories, and may follow it to the other parties who had it. */
final class Search {
  private static final int MOST_ENTRIES = 1_000;
  private static final int MOST_PROFILES = 100;
  private static final int PAGE = 200;

  private final Job job;
  private final Mention mention;
  private final boolean follow;
  private final Set<ProfileId> seen = new HashSet<>();
  private final Queue<Address> waiting = new ArrayDeque<>();
  private final Map<Link, Recorded> found = new LinkedHashMap<>();
  private final Set<Link> unsearched = new HashSet<>();
  private boolean pruned;
  private boolean truncated;

  Search(Job job, Mention mention, boolean follow) {
    this.job = job;
    this.mention = mention;
    this.follow = follow;
  }

  CompletableFuture<Trail> from(ProfileId profile) {
    visit(profile);
    return job.repeat(() -> search(waiting.remove()).thenApply(done -> !waiting.isEmpty()))
        .thenCompose(done -> job.loop().work(this::trail));
  }

  private void visit(ProfileId profile) {
    if (!seen.contains(profile) && seen.size() == MOST_PROFILES) {
      truncated = true;
    } else if (seen.add(profile)) {
      waiting.add(Address.profile(profile));
      waiting.add(Address.inboxOf(profile));
    }
  }

  private CompletableFuture<Void> search(Address address) {
    History history = new History(job, address);
    AtomicReference<History.@Nullable Cursor> cursor = new AtomicReference<>();
    return job.repeat(
        () ->
            history
                .page(PAGE, cursor.get())
                .thenCompose(
                    page ->
                        job.loop()
                            .work(
                                () -> {
                                  page.records().forEach(record -> consider(address, record));
                                  pruned |= page.pruned();
                                  cursor.set(page.next());
                                  return page.next() != null && found.size() <= MOST_ENTRIES;
                                })));
  }

  private void consider(Address address, Recorded record) {
    Entry entry = record.entry();
    if (mention.isIn(entry) || entry.members().stream().anyMatch(mention::isIn)) {
      found.put(record.link(), record);
      if (follow) {
        entry.members().stream()
            .filter(it -> it.address() != null && (mention.isIn(it) || !isKept(it)))
            .forEach(it -> visit(requireNonNull(it.address()).id()));
      }
    } else if (entry.memberAt(address).filter(Search::isKept).isEmpty()) {
      unsearched.add(record.link());
    }
  }

  private static boolean isKept(Entry.Member member) {
    return member.changes().status() == Changes.Status.KEPT;
  }

  private Trail trail() {
    List<LedgerEntry> entries =
        found.values().stream()
            .sorted(Comparator.comparing((Recorded it) -> it.entry().time()).reversed())
            .limit(MOST_ENTRIES)
            .map(Recorded::describe)
            .toList();
    return new Trail(entries, unsearched.size(), pruned, truncated || found.size() > MOST_ENTRIES);
  }
}
