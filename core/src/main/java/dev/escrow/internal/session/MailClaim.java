package dev.escrow.internal.session;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.Profile;
import dev.escrow.Timings;
import dev.escrow.internal.async.Futures;
import dev.escrow.internal.holding.Viewer;
import dev.escrow.internal.io.Host;
import dev.escrow.internal.record.Address;
import dev.escrow.internal.shared.SharedProfiles;
import dev.escrow.internal.text.Redaction;
import dev.escrow.internal.tx.Draft;
import dev.escrow.internal.tx.Inbox;
import dev.escrow.internal.tx.Party;
import dev.escrow.internal.tx.Plan;
import dev.escrow.internal.tx.Workspace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves a session's mail from its inbox into the profile, in transactions over both. Loop only. */
final class MailClaim<T> {
  private static final Logger LOG = LoggerFactory.getLogger(MailClaim.class);

  /** The game's updates wait while a claim does, so it soon gives up and comes back. */
  private static final Duration WAIT_LIMIT = Duration.ofSeconds(2);

  private static final Duration RETRY_AFTER = Duration.ofSeconds(2);

  /** Catches a nudge that was lost in a crash, for one read. */
  private static final Duration LOOK_AGAIN_AFTER = Duration.ofMinutes(5);

  private final Host host;
  private final SharedProfiles shared;
  private final Session<T> session;
  private final SessionKind.Mail<T> mail;
  private final Address inbox;
  private Runnable cancelNext = () -> {};
  private boolean running;
  private boolean nudgedMeanwhile;
  private int failures;

  MailClaim(Host host, SharedProfiles shared, Session<T> session, SessionKind.Mail<T> mail) {
    this.host = host;
    this.shared = shared;
    this.session = session;
    this.mail = mail;
    this.inbox = Address.inboxOf(session.id());
    session.keeper().ended().thenRun(() -> cancelNext.run());
  }

  /** Looks in the inbox now, or as soon as the current look is over. */
  void check() {
    nudgedMeanwhile = running;
    if (running || isOver()) {
      return;
    }
    running = true;
    cancelNext.run();
    CompletableFuture<Boolean> claimed =
        new Viewer(host, inbox)
            .view(mail.inboxes().schema())
            .thenCompose(
                view ->
                    view.isEmpty() || view.get().value().letters().isEmpty() || isOver()
                        ? completedFuture(true)
                        : claim());
    host.inFlight()
        .track(claimed)
        .whenComplete(
            (done, failure) -> {
              running = false;
              if (failure != null && !isOver()) {
                LOG.warn("Mail could not be claimed yet: {}", Futures.cause(failure).getMessage());
              }
              failures = failure == null && done ? 0 : failures + 1;
              scheduleNext();
            });
  }

  private void scheduleNext() {
    if (nudgedMeanwhile) {
      check();
    } else if (!isOver()) {
      Duration backoff = RETRY_AFTER.multipliedBy(Math.min(failures, 15));
      Duration delay = host.dice().jitter(failures == 0 ? LOOK_AGAIN_AFTER : backoff, 0.5);
      cancelNext = host.loop().after(delay, this::check);
    }
  }

  private boolean isOver() {
    return session.state() == Profile.State.ENDED;
  }

  private CompletableFuture<Boolean> claim() {
    Timings timings = host.timings().withWaitLimit(WAIT_LIMIT);
    return host.loop()
        .work(() -> session.enlist(timings))
        .thenCompose(
            recipient -> {
              Map<Object, Party<?>> parties = new LinkedHashMap<>();
              parties.put(session, recipient);
              parties.put(inbox, shared.party(inbox, mail.inboxes(), timings));
              return session.transactions().run(Plan.internal(parties, null, timings, this::body));
            })
        .thenApply(result -> result.outcome().applied());
  }

  private boolean body(Workspace workspace) {
    Draft<T> profile = workspace.draftOf(session);
    Draft<Inbox> letters = workspace.draftOf(inbox);
    List<String> kept = new ArrayList<>();
    for (String letter : letters.get().letters()) {
      try {
        profile.apply(mail.handler().apply(session.id(), letter));
      } catch (Throwable failure) {
        LOG.error(
            "{}: a message could not be handled, and stays in the inbox",
            session,
            Redaction.forLog(failure));
        kept.add(letter);
      }
    }
    letters.set(new Inbox(kept));
    return true;
  }
}
