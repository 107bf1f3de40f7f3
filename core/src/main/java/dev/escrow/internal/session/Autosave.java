package dev.escrow.internal.session;

import dev.escrow.Profile;
import dev.escrow.Timings;
import dev.escrow.error.ProfileInactiveException;
import dev.escrow.internal.profile.LockedProfile;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.RandomSource;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A session's timed writes. */
final class Autosave {
  private static final Logger LOG = LoggerFactory.getLogger(Autosave.class);

  private static final Duration FIRST_RETRY = Duration.ofSeconds(1);
  private static final int RETRY_DOUBLINGS = 3;

  private final EventLoop loop;
  private final RandomSource random;
  private final Timings timings;
  private final LockedProfile<?> profile;
  private final Supplier<CompletableFuture<Void>> beforeSave;
  private int failures;
  private Runnable cancelSave = () -> {};
  private Runnable cancelConfirmation = () -> {};

  Autosave(
      EventLoop loop,
      RandomSource random,
      Timings timings,
      LockedProfile<?> profile,
      Supplier<CompletableFuture<Void>> beforeSave) {
    this.loop = loop;
    this.random = random;
    this.timings = timings;
    this.profile = profile;
    this.beforeSave = beforeSave;
    schedule(
        timings.autosave(),
        0.5); // Spread widely at first, since a match's players all arrive at once.
  }

  void stop() {
    cancelSave.run();
    cancelConfirmation.run();
  }

  /**
   * Learns whether the lock is still this server's, after others have taken the server for dead.
   */
  void confirmLock() {
    profile
        .confirmLock()
        .exceptionally(
            failure -> {
              cancelConfirmation.run();
              if (!isOver()) {
                cancelConfirmation = loop.after(timings.beat(), this::confirmLock);
              }
              return null;
            });
  }

  /** Brings the next autosave forward after any save has failed, less so the more have. */
  void retrySoon() {
    Duration pause = FIRST_RETRY.multipliedBy(1L << Math.min(failures++, RETRY_DOUBLINGS));
    schedule(Collections.min(List.of(pause, timings.autosave())), 0.5);
  }

  void saved() {
    failures = 0;
  }

  private void schedule(Duration delay, double jitter) {
    cancelSave.run();
    if (!isOver()) {
      cancelSave = loop.after(random.jitter(delay, jitter), this::save);
    }
  }

  private void save() {
    (profile.refusal() != null
            ? Futures.done()
            : loop.adopt(beforeSave.get()).thenCompose(copiedIn -> profile.saveIfChanged()))
        .whenComplete(
            (saved, failure) -> {
              if (failure != null
                  && !(Futures.cause(failure) instanceof ProfileInactiveException)) {
                LOG.warn("An autosave failed: {}", Futures.cause(failure).getMessage());
              }
              if (failure == null && profile.refusal() == null) {
                schedule(timings.autosave(), 0.1);
              } else {
                retrySoon();
              }
            });
  }

  private boolean isOver() {
    return profile.visibleState() == Profile.State.ENDED;
  }
}
