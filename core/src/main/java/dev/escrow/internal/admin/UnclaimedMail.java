package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.admin.LedgerEntry;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.format.Lock;
import dev.escrow.internal.mail.Letter;
import dev.escrow.internal.text.Texts;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tells mail that is stuck in one inbox from mail that only waits for its player. A claim that
 * takes nothing leaves no record, so that of a player who is offline may go unnoticed.
 */
record UnclaimedMail(Job job, Heads heads, Servers servers, Address inbox) {
  /** A live session claims mail within seconds. This also allows for clocks that differ. */
  private static final Duration OVERDUE = Duration.ofMinutes(1);

  /** A session that has only just begun is given this long. */
  private static final Duration GRACE = Duration.ofSeconds(10);

  /** Describes the trouble, if there is any, given the inbox's bytes as a scan saw them. */
  CompletableFuture<Optional<String>> explain(byte[] scanned) {
    return job.loop()
        .work(() -> Document.of(inbox, List.of(), List.of(), scanned).letters().isEmpty())
        .thenCompose(
            empty ->
                empty
                    ? completedFuture(Optional.empty())
                    : Stored.read(job, inbox).thenCompose(this::explain));
  }

  private CompletableFuture<Optional<String>> explain(Stored stored) {
    List<Letter> letters = stored.letters();
    Link last = stored.last();
    if (letters.isEmpty()) {
      return completedFuture(Optional.empty());
    }
    CompletableFuture<Optional<Recorded>> newest =
        last == null ? completedFuture(Optional.empty()) : new Ledger(job).read(last);
    return newest
        .thenCombine(
            heads.readResolved(Address.profile(inbox.id())),
            (record, profile) -> reason(letters, last, record.orElse(null), profile.orElse(null)))
        .thenCompose(Function.identity())
        .thenApply(
            reason ->
                reason.map(
                    it -> "%s holds mail (%d) that %s".formatted(inbox, letters.size(), it)));
  }

  private CompletableFuture<Optional<String>> reason(
      List<Letter> letters,
      @Nullable Link last,
      @Nullable Recorded newest,
      @Nullable Head profile) {
    if (newest != null && newest.kind() == LedgerEntry.Kind.MAIL_CLAIMED) {
      return completedFuture(Optional.of("its last claim left behind; see that server's log"));
    }
    if (profile == null) {
      return completedFuture(Optional.empty());
    }
    List<String> migrations = profile.content().migrations();
    if (letters.stream().anyMatch(letter -> diverge(letter.migrations(), migrations))) {
      return completedFuture(Optional.of("has had other migrations than its profile"));
    }
    Lock lock = profile.lock();
    boolean overdue = newest == null || newest.entry().time().plus(OVERDUE).isBefore(job.now());
    if (!overdue || lock == null || !lock.isSession()) {
      return completedFuture(Optional.empty());
    }
    String reason = "its session on " + Texts.quote(lock.server()) + " does not take; see that log";
    return servers
        .isDead(lock.server())
        .thenCompose(dead -> dead ? completedFuture(false) : staysUnclaimed(lock, last))
        .thenApply(stuck -> stuck ? Optional.of(reason) : Optional.empty());
  }

  private CompletableFuture<Boolean> staysUnclaimed(Lock session, @Nullable Link last) {
    return job.loop()
        .sleep(GRACE)
        .thenCompose(
            slept ->
                heads
                    .readResolved(inbox)
                    .thenCombine(
                        heads.readOrSalvage(Address.profile(inbox.id())),
                        (mail, profile) ->
                            mail.filter(it -> Objects.equals(it.content().last(), last)).isPresent()
                                && profile.map(Head::lock).equals(Optional.of(session))));
  }

  private static boolean diverge(List<String> one, List<String> other) {
    int common = Math.min(one.size(), other.size());
    return !one.subList(0, common).equals(other.subList(0, common));
  }
}
