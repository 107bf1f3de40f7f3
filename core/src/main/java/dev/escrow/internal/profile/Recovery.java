package dev.escrow.internal.profile;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.ProfileId;
import dev.escrow.Scheduler;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.runtime.RandomSource;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Resolves a pending that its coordinator left behind.
 *
 * @param onMailed is given each recipient of committed mail: its sender may never have told them
 */
public record Recovery(Scheduler clock, RandomSource random, Consumer<ProfileId> onMailed) {
  private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

  /**
   * Returns the head's content without its pending. It writes a ruling, rather than read the
   * journal record, because a commit may be on its way and must find its attempt ruled out.
   */
  public CompletableFuture<Content> recover(Head head, StorageClient client) {
    Content content = head.content();
    Content.Pending pending = content.pending();
    if (pending == null) {
      return completedFuture(content);
    }
    return client
        .send(StorageCall.decide(Journal.ruleOut(pending.link(), random.epoch(), clock.now())))
        .thenApply(
            item -> {
              Journal journal = Journal.parse(item, head.address().id());
              boolean won = journal.wonBy(pending.link().attempt());
              LOG.debug(
                  "{}: recovered a transaction as {}",
                  head.address(),
                  won ? "committed" : "aborted");
              if (won) {
                requireNonNull(journal.entry()).members().stream()
                    .map(Entry.Member::address)
                    .filter(member -> member != null && member.inbox())
                    .forEach(inbox -> onMailed.accept(inbox.id()));
              }
              return content.resolvedBy(journal);
            });
  }
}
