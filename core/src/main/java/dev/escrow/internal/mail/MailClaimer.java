package dev.escrow.internal.mail;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.toSet;

import dev.escrow.Profile;
import dev.escrow.Timings;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.profile.LockedProfile;
import dev.escrow.internal.profile.Participation;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.Deadline;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.internal.tx.ProfileHandle;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves a session's mail from its inbox into the profile, in transactions over both. */
public final class MailClaimer<T> {
  private static final Logger LOG = LoggerFactory.getLogger(MailClaimer.class);

  /** After this many tries that found the session busy, a claim waits in the session's queue. */
  private static final int TRIES_WITHOUT_WAITING = 3;

  /** The game's updates wait while such a claim does, so it soon gives up and comes back. */
  private static final Duration WAIT_LIMIT = Duration.ofSeconds(2);

  private static final Duration FIRST_RETRY = Duration.ofMillis(50);
  private static final int RETRY_DOUBLINGS = 9;

  /** Catches a nudge that was lost in a crash, for one read. */
  private static final Duration LOOK_AGAIN_AFTER = Duration.ofMinutes(5);

  /** How soon refused mail is tried on a changed profile. That happens in memory, and is free. */
  private static final Duration RECONSIDER_AFTER = Duration.ofSeconds(1);

  private final EventLoop loop;

  private final RandomSource random;
  private final Callbacks callbacks;
  private final ProfileHandle<T> session;
  private final LockedProfile<T> profile;
  private final Mailroom<T, ?> mailroom;

  private Runnable cancelNext = () -> {};
  private boolean running;
  private boolean nudgedMeanwhile;
  private int failures;
  private Set<Letter> refused = Set.of();
  private Runnable cancelReconsidering = () -> {};

  public MailClaimer(
      EventLoop loop,
      RandomSource random,
      Callbacks callbacks,
      ProfileHandle<T> session,
      LockedProfile<T> profile,
      Mailroom<T, ?> mailroom) {
    this.loop = loop;

    this.random = random;
    this.callbacks = callbacks;
    this.session = session;
    this.profile = profile;
    this.mailroom = mailroom;
  }

  /** Stops the timers, once the session has ended. */
  public void stop() {
    cancelNext.run();
    cancelReconsidering.run();
  }

  /** Looks in the inbox now, or as soon as the current look is over. */
  public void check() {
    nudgedMeanwhile = running;
    if (running || isOver()) {
      return;
    }
    running = true;
    cancelNext.run();
    CompletableFuture<Boolean> claimed =
        mailroom
            .waiting(session.id())
            .thenCompose(this::isWorthClaiming)
            .thenCompose(worth -> worth && !isOver() ? claim() : completedFuture(true));
    loop.track(claimed)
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
    // A transaction may have taken some, which are then worth no further look.
    refused = waiting.stream().filter(refused::contains).collect(toSet());
    if (waiting.isEmpty() || !refused.containsAll(waiting)) {
      return completedFuture(!waiting.isEmpty());
    }
    return wouldAcceptAny(waiting, profile.live().value());
  }

  private CompletableFuture<Boolean> wouldAcceptAny(Collection<Letter> letters, Checked<T> value) {
    Predicate<Letter> accepted =
        letter -> {
          try {
            T changed = mailroom.effectOf(session.id(), letter).apply(value.get());
            profile.type().accept(session.id(), value, changed);
            return true;
          } catch (Throwable stillRefused) {
            return false;
          }
        };
    return callbacks.runOnWorker(() -> letters.stream().anyMatch(accepted));
  }

  /** While refused mail waits, tries it on each new value of the profile. */
  private void reconsider(@Nullable Checked<T> tried) {
    cancelReconsidering.run();
    if (refused.isEmpty() || isOver()) {
      return;
    }
    cancelReconsidering =
        loop.after(
            RECONSIDER_AFTER,
            () -> {
              Checked<T> value = profile.live().value();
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
            mailroom.reportRefused(session.id(), letter, cause);
          }
        });
    refused = causes.keySet();
    reconsider(null);
  }

  private void scheduleNext() {
    if (nudgedMeanwhile) {
      check();
    } else if (!isOver()) {
      Duration backoff = FIRST_RETRY.multipliedBy(1L << Math.min(failures, RETRY_DOUBLINGS));
      Duration delay = random.jitter(failures == 0 ? LOOK_AGAIN_AFTER : backoff, 0.5);
      cancelNext = loop.after(delay, this::check);
    }
  }

  private boolean isOver() {
    return profile.visibleState() == Profile.State.ENDED;
  }

  /**
   * Locks the inbox first, so that the player's updates wait only for the claim's own writes. That
   * is out of the order of locking, so it then takes the session's turn only if that is free.
   */
  private CompletableFuture<Boolean> claim() {
    boolean inboxFirst = failures < TRIES_WITHOUT_WAITING;
    Timings timings = session.timings().withWaitLimit(inboxFirst ? Duration.ZERO : WAIT_LIMIT);
    Participation<Inbox> letters = mailroom.enlistForClaim(session.id());
    Deadline deadline = new Deadline(loop, WAIT_LIMIT);
    return (inboxFirst
            ? deadline
                .await(letters.enqueue(reason -> {}), session.id(), "other work on its inbox")
                .thenCompose(atFront -> letters.lock(timings, deadline))
            : Futures.done())
        .thenCompose(locked -> mailroom.claim(session, letters, timings))
        .whenComplete((result, failure) -> letters.finish(null))
        .thenApply(
            result -> {
              result.value().ifPresent(claimed -> noteRefused(claimed.refused()));
              return result.outcome().applied();
            });
  }
}
