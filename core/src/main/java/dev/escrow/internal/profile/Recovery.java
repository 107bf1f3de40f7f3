package dev.escrow.internal.profile;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.ProfileId;
import dev.escrow.internal.client.Host;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Journal;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides a pending that its writer left behind. */
public final class Recovery {
  private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

  private Recovery() {}

  /**
   * Returns the head's content without its pending. It writes a ruling, rather than read the
   * record: a commit may be on its way, and must find its attempt ruled out.
   */
  public static CompletableFuture<Content> recover(Host host, StorageClient client, Head head) {
    return recover(host, client, head, recipient -> {});
  }

  /** Also names each recipient of the transaction's mail, whom its writer may never have told. */
  public static CompletableFuture<Content> recover(
      Host host, StorageClient client, Head head, Consumer<ProfileId> onMailed) {
    Content content = head.content();
    Content.Pending pending = content.pending();
    if (pending == null) {
      return completedFuture(content);
    }
    Address address = head.address();
    Instant now = host.loop().scheduler().now();
    return client
        .send(StorageCall.decide(Journal.ruleOut(pending.link(), host.random().epoch(), now)))
        .thenApply(
            item -> {
              Journal journal = Journal.parse(item, address.id());
              boolean won = journal.wonBy(pending.link().attempt());
              LOG.debug(
                  "{}: recovered a transaction as {}", address, won ? "committed" : "aborted");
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
