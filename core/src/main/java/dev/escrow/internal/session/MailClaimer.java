package dev.escrow.internal.session;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.MailRefusal;
import dev.escrow.Profile;
import dev.escrow.Timings;
import dev.escrow.internal.client.Host;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.profile.ProfileReader;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.shared.SharedProfiles;
import dev.escrow.internal.text.Redaction;
import dev.escrow.internal.tx.Draft;
import dev.escrow.internal.tx.Inbox;
import dev.escrow.internal.tx.Letter;
import dev.escrow.internal.tx.Participation;
import dev.escrow.internal.tx.TransactionPlan;
import dev.escrow.internal.tx.Workspace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves a session's mail from its inbox into the profile, in transactions over both. Loop only. */
final class MailClaimer<T> {
  private static final Logger LOG = LoggerFactory.getLogger(MailClaimer.class);

  /** The game's updates wait while a claim does, so it soon gives up and comes back. */
  private static final Duration WAIT_LIMIT = Duration.ofSeconds(2);

  private static final Duration RETRY_AFTER = Duration.ofSeconds(2);

  /** Catches a nudge that was lost in a crash, for one read. */
  private static final Duration LOOK_AGAIN_AFTER = Duration.ofMinutes(5);

  /** How soon refused mail is tried on a changed profile. That happens in memory, and is free. */
  private static final Duration RECONSIDER_AFTER = Duration.ofSeconds(1);

  private final Host host;
  private final SharedProfiles shared;
  private final Session<T> session;
  private final SessionType.Mail<T> mail;
  private final Address inbox;
  private Runnable cancelNext = () -> {};
  private boolean running;
  private boolean nudgedMeanwhile;
  private int failures;
  private Set<Letter> refused = Set.of();
  private Runnable cancelReconsidering = () -> {};

  MailClaimer(Host host, SharedProfiles shared, Session<T> session, SessionType.Mail<T> mail) {
    this.host = host;
    this.shared = shared;
    this.session = session;
    this.mail = mail;
    this.inbox = Address.inboxOf(session.id());
    session
        .keeper()
        .ended()
        .thenRun(
            () -> {
              cancelNext.run();
              cancelReconsidering.run();
            });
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
        new ProfileReader(host, inbox)
            .view(mail.inboxes().schema())
            .thenCompose(
                view -> isWorthClaiming(view.map(it -> it.value().letters()).orElse(List.of())))
            .thenCompose(worth -> worth && !isOver() ? claim() : completedFuture(true));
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

  /** Mail that was refused is worth the writes of a claim only if it would now be accepted. */
  private CompletableFuture<Boolean> isWorthClaiming(List<Letter> waiting) {
    if (waiting.isEmpty() || !refused.containsAll(waiting)) {
      return completedFuture(!waiting.isEmpty());
    }
    return wouldAcceptAny(waiting, session.value());
  }

  private CompletableFuture<Boolean> wouldAcceptAny(Collection<Letter> letters, Checked<T> value) {
    Predicate<Letter> accepted =
        letter -> {
          try {
            T changed = mail.handler().apply(session.id(), letter).apply(value.get());
            session.keeper().schema().accept(session.id(), value, changed);
            return true;
          } catch (Throwable stillRefused) {
            return false;
          }
        };
    return host.loop()
        .work(() -> host.callbacks().runFunction(() -> letters.stream().anyMatch(accepted)));
  }

  /** While refused mail waits, tries it on each new value of the profile. */
  private void reconsider(@Nullable Checked<T> tried) {
    cancelReconsidering.run();
    if (refused.isEmpty() || isOver()) {
      return;
    }
    cancelReconsidering =
        host.loop()
            .after(
                RECONSIDER_AFTER,
                () -> {
                  Checked<T> value = session.value();
                  if (value != tried) {
                    wouldAcceptAny(refused, value)
                        .thenAccept(
                            would -> {
                              if (would) {
                                check();
                              }
                            });
                  }
                  reconsider(value);
                });
  }

  private void noteRefused(Map<Letter, Throwable> causes) {
    causes.forEach(
        (letter, cause) -> {
          if (!refused.contains(letter)) {
            LOG.warn(
                "{}: a message was refused, and stays in the inbox",
                session,
                Redaction.forLog(cause));
            session.events().mailRefused(new MailRefusal(session.id(), letter.json(), cause));
          }
        });
    refused = causes.keySet();
    reconsider(null);
  }

  private void scheduleNext() {
    if (nudgedMeanwhile) {
      check();
    } else if (!isOver()) {
      Duration backoff = RETRY_AFTER.multipliedBy(Math.min(failures, 15));
      Duration delay = host.random().jitter(failures == 0 ? LOOK_AGAIN_AFTER : backoff, 0.5);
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
              Map<Object, Participation<?>> parties = new LinkedHashMap<>();
              parties.put(session, recipient);
              parties.put(inbox, shared.party(inbox, mail.inboxes(), timings));
              return session
                  .transactions()
                  .run(TransactionPlan.internal(parties, null, timings, this::body));
            })
        .thenApply(
            result -> {
              result.value().ifPresent(this::noteRefused);
              return result.outcome().applied();
            });
  }

  /** Returns the messages that stay, with the reason for each. */
  private Map<Letter, Throwable> body(Workspace workspace) {
    Draft<T> profile = workspace.draftOf(session);
    Draft<Inbox> letters = workspace.draftOf(inbox);
    List<Letter> kept = new ArrayList<>();
    Map<Letter, Throwable> causes = new LinkedHashMap<>();
    for (Letter letter : letters.get().letters()) {
      try {
        profile.apply(mail.handler().apply(session.id(), letter));
      } catch (Throwable failure) {
        causes.put(letter, failure);
        kept.add(letter);
      }
    }
    letters.set(new Inbox(kept));
    return causes;
  }
}
