package dev.escrow.internal.profile;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.ProfileId;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.runtime.Deadline;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.RandomSource;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Resolves a pending that its coordinator left behind. */
public final class Recovery {
  private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

  /**
   * How long an optimistic transaction has for its decision, once someone else wants a participant.
   */
  private static final Duration PATIENCE = Duration.ofMillis(250);

  private static final Duration POLL = Duration.ofMillis(20);

  /** A journal record with more members than this is too dear to write once for each of them. */
  private static final int WIDE = 16;

  private static final int WIDE_RULINGS_KEPT = 4;

  private final EventLoop loop;
  private final RandomSource random;
  private final Consumer<ProfileId> onMailed;
  private final Map<Link, CompletableFuture<Journal>> rulings = new HashMap<>();
  private final Queue<Link> kept = new ArrayDeque<>();

  /**
   * Names each recipient of committed mail to {@code onMailed}: its sender may never have told
   * them.
   */
  public Recovery(EventLoop loop, RandomSource random, Consumer<ProfileId> onMailed) {
    this.loop = loop;
    this.random = random;
    this.onMailed = onMailed;
  }

  /**
   * Returns the head's content without its pending. Unless the journal record already decides, it
   * writes a ruling there, because a commit may be on its way and must find its attempt ruled out.
   *
   * @param forced whether the pending's coordinator had the lock, and so is known to have stopped
   */
  public CompletableFuture<Content> recover(Head head, boolean forced, StorageClient client) {
    Content.Pending pending = head.content().pending();
    if (pending == null) {
      return completedFuture(head.content());
    }
    return (forced
            ? shareRuling(head, pending.link(), client)
            : await(head, pending.link(), new Deadline(loop, PATIENCE), client))
        .thenApply(
            journal -> {
              boolean won = journal.wonBy(pending.link().attempt());
              LOG.debug(
                  "{}: recovered a transaction as {}",
                  head.address(),
                  won ? "committed" : "aborted");
              if (won && forced) {
                tellRecipients(head.address(), requireNonNull(journal.entry()));
              }
              return head.content().resolvedBy(journal);
            });
  }

  private CompletableFuture<Journal> await(
      Head head, Link link, Deadline patience, StorageClient client) {
    return client
        .readJournal(link.journal())
        .thenCompose(
            journal -> {
              if (journal.isPresent() && journal.get().decides(link.attempt())) {
                return completedFuture(journal.get());
              }
              return patience.passed() || journal.map(Journal::winner).isPresent()
                  ? ruleOut(head, link, client)
                  : loop.sleep(POLL).thenCompose(slept -> await(head, link, patience, client));
            });
  }

  /** A ruling's answer is final for its attempt, so all of its participants can share it. */
  private CompletableFuture<Journal> shareRuling(Head head, Link link, StorageClient client) {
    CompletableFuture<Journal> shared = rulings.get(link);
    if (shared != null) {
      return shared;
    }
    CompletableFuture<Journal> ruling = ruleOut(head, link, client);
    rulings.put(link, ruling);
    ruling.whenComplete(
        (journal, failure) -> {
          Entry entry = failure == null ? journal.entry() : null;
          if (entry == null || entry.members().size() <= WIDE) {
            rulings.remove(link);
          } else {
            kept.add(link);
            if (kept.size() > WIDE_RULINGS_KEPT) {
              rulings.remove(kept.remove());
            }
          }
        });
    return ruling;
  }

  private CompletableFuture<Journal> ruleOut(Head head, Link link, StorageClient client) {
    return client
        .send(StorageCall.decide(Journal.ruleOut(link, random.epoch(), loop.scheduler().now())))
        .thenApply(item -> Journal.parse(item, head.address().id()));
  }

  /** An inbox answers only for itself, or recovering all of a mass mailing would be quadratic. */
  private void tellRecipients(Address recovered, Entry entry) {
    (recovered.inbox() ? Stream.of(recovered) : entry.members().stream().map(Entry.Member::address))
        .filter(member -> member != null && member.inbox())
        .forEach(inbox -> onMailed.accept(inbox.id()));
  }
}
