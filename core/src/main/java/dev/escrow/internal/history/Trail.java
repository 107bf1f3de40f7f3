package dev.escrow.internal.history;

import dev.escrow.ProfileId;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A profile's transactions between two of its links. It follows the links and never the times,
 * which come from many clocks.
 *
 * @param steps oldest first
 */
record Trail(List<Step> steps, Reach reach) {
  /** How far back the links led. */
  enum Reach {
    /** To the older one. */
    WHOLE,
    /** To the profile's first transaction, so the older one is of another life of the key. */
    START,
    /** To a record that has been pruned, or to the limit. */
    GAP
  }

  /** Bounds the memory and the time, even if damage has made the links a circle. */
  static final int MOST_STEPS = 100_000;

  /** Reads the transactions after {@code older}, up to and with {@code newest}. */
  static CompletableFuture<Trail> read(
      EventLoop loop,
      StorageClient client,
      ProfileId profile,
      @Nullable Link older,
      @Nullable Link newest) {
    Walk walk = new Walk(loop, client.about(profile), profile, older);
    walk.follow(newest);
    return walk.result;
  }

  private static final class Walk {
    private final EventLoop loop;
    private final StorageClient client;
    private final ProfileId profile;
    private final @Nullable Link end;
    private final Deque<Step> steps = new ArrayDeque<>();
    private final CompletableFuture<Trail> result = new CompletableFuture<>();

    Walk(EventLoop loop, StorageClient client, ProfileId profile, @Nullable Link end) {
      this.loop = loop;
      this.client = client;
      this.profile = profile;
      this.end = end;
    }

    void follow(@Nullable Link link) {
      if (link == null || link.equals(end) || steps.size() == MOST_STEPS) {
        finish(Objects.equals(link, end) ? Reach.WHOLE : link == null ? Reach.START : Reach.GAP);
        return;
      }
      client
          .readJournal(link.journal())
          .thenAcceptAsync(journal -> visit(link, journal), loop)
          .exceptionally(
              failure -> {
                result.completeExceptionally(Futures.cause(failure));
                return null;
              });
    }

    /** Another winner means that the record was pruned, and its id used again. */
    private void visit(Link link, Optional<Journal> journal) {
      Optional<Entry> entry = journal.filter(it -> it.wonBy(link.attempt())).map(Journal::entry);
      Optional<Entry.Member> member = entry.flatMap(it -> it.memberAt(Address.profile(profile)));
      if (member.isEmpty()) {
        finish(Reach.GAP);
        return;
      }
      steps.addFirst(new Step(link, entry.orElseThrow(), profile, member.get()));
      follow(member.get().previous());
    }

    private void finish(Reach reach) {
      result.complete(new Trail(List.copyOf(steps), reach));
    }
  }
}
