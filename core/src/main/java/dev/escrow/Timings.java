package dev.escrow;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Intervals, deadlines and the retry budget. None of them affects safety. Immutable: start from
 * {@link #defaults()} and change what you need.
 */
public final class Timings {
  private static final Duration LONGEST = Duration.ofDays(365);

  private Duration autosave = Duration.ofSeconds(30);
  private Duration beat = Duration.ofSeconds(1);
  private Duration deadAfter = Duration.ofSeconds(6);
  private Duration requestTimeout = Duration.ofSeconds(5);
  private int retryAttempts = 15;
  private Duration retryLimit = Duration.ofSeconds(25);
  private Duration retryBase = Duration.ofMillis(200);
  private Duration waitLimit = Duration.ofSeconds(30);
  private Duration lockTtl = Duration.ofSeconds(10);
  private Duration txTtl = Duration.ofSeconds(60);
  private Duration listenerDeadline = Duration.ofSeconds(2);
  private Duration closeDeadline = Duration.ofSeconds(25);

  private Timings() {}

  /** The defaults, which each accessor names. */
  public static Timings defaults() {
    return new Timings();
  }

  /** The longest time between saves of a changed profile, less up to a tenth of jitter: 30 s. */
  public Duration autosave() {
    return autosave;
  }

  /** How often a server shows that it is alive: 1 s. It looks for requests twice as often. */
  public Duration beat() {
    return beat;
  }

  /** How long a server's beat may stand still before its locks are taken: 6 s. */
  public Duration deadAfter() {
    return deadAfter;
  }

  /** How long one storage call may take: 5 s. */
  public Duration requestTimeout() {
    return requestTimeout;
  }

  /** How many times a storage call is sent before its caller hears of the failure: 15. */
  public int retryAttempts() {
    return retryAttempts;
  }

  /** How long a storage call is retried at most, however few attempts that is: 25 s. */
  public Duration retryLimit() {
    return retryLimit;
  }

  /**
   * The first pause between attempts, which is jittered and doubles up to ten times this: 200 ms.
   */
  public Duration retryBase() {
    return retryBase;
  }

  /** How long a load, a transaction or a shared update waits for profiles that are in use: 30 s. */
  public Duration waitLimit() {
    return waitLimit;
  }

  /**
   * How long this server may stall before others take its lock on a shared profile: 10 s. A
   * stateless server caps this and {@link #txTtl()} at 2 s.
   */
  public Duration lockTtl() {
    return lockTtl;
  }

  /**
   * Takes the place of {@link #lockTtl()} while the profile is in an undecided transaction: 60 s.
   */
  public Duration txTtl() {
    return txTtl;
  }

  /**
   * How long a save or a release waits for the game's before-save and closing listeners: 2 s. Their
   * time in a queue that moves does not count, up to half of {@link #closeDeadline()}.
   */
  public Duration listenerDeadline() {
    return listenerDeadline;
  }

  /** How long {@link Escrow#close()} tries to save: 25 s. */
  public Duration closeDeadline() {
    return closeDeadline;
  }

  /** Changes {@link #autosave()}. */
  public Timings withAutosave(Duration interval) {
    return with(copy -> copy.autosave = positive(interval, "autosave"));
  }

  /**
   * Changes {@link #beat()} and {@link #deadAfter()}, which must be at least three beats. Other
   * servers read {@code deadAfter} from this server's beat, but those of release 0.1.0 apply their
   * own.
   */
  public Timings withPresence(Duration beat, Duration deadAfter) {
    if (positive(deadAfter, "deadAfter").compareTo(positive(beat, "beat").multipliedBy(3)) < 0) {
      throw new IllegalArgumentException(
          "deadAfter (" + deadAfter + ") must be at least three beats of " + beat);
    }
    return with(copy -> copy.beat = beat).with(copy -> copy.deadAfter = deadAfter);
  }

  /** Changes {@link #requestTimeout()}. */
  public Timings withRequestTimeout(Duration timeout) {
    return with(copy -> copy.requestTimeout = positive(timeout, "requestTimeout"));
  }

  /** Changes {@link #retryAttempts()} and {@link #retryBase()}. */
  public Timings withRetries(int attempts, Duration base) {
    if (attempts < 1) {
      throw new IllegalArgumentException("attempts must be at least 1: " + attempts);
    }
    return with(copy -> copy.retryAttempts = attempts)
        .with(copy -> copy.retryBase = positive(base, "retryBase"));
  }

  /** Changes {@link #retryLimit()}. */
  public Timings withRetryLimit(Duration limit) {
    return with(copy -> copy.retryLimit = positive(limit, "retryLimit"));
  }

  /** Changes {@link #waitLimit()}. Zero means "only if the profiles are free now". */
  public Timings withWaitLimit(Duration limit) {
    return with(copy -> copy.waitLimit = limit.isZero() ? limit : positive(limit, "waitLimit"));
  }

  /** Changes {@link #lockTtl()}. */
  public Timings withLockTtl(Duration ttl) {
    return with(copy -> copy.lockTtl = positive(ttl, "lockTtl"));
  }

  /** Changes {@link #txTtl()}. */
  public Timings withTxTtl(Duration ttl) {
    return with(copy -> copy.txTtl = positive(ttl, "txTtl"));
  }

  /** Changes {@link #listenerDeadline()}. */
  public Timings withListenerDeadline(Duration deadline) {
    return with(copy -> copy.listenerDeadline = positive(deadline, "listenerDeadline"));
  }

  /** Changes {@link #closeDeadline()}. */
  public Timings withCloseDeadline(Duration deadline) {
    return with(copy -> copy.closeDeadline = positive(deadline, "closeDeadline"));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other == this || (other instanceof Timings that && values().equals(that.values()));
  }

  @Override
  public int hashCode() {
    return values().hashCode();
  }

  private List<Object> values() {
    return List.of(
        autosave,
        beat,
        deadAfter,
        requestTimeout,
        retryAttempts,
        retryLimit,
        retryBase,
        waitLimit,
        lockTtl,
        txTtl,
        listenerDeadline,
        closeDeadline);
  }

  private Timings with(Consumer<Timings> change) {
    Timings copy = new Timings();
    copy.autosave = autosave;
    copy.beat = beat;
    copy.deadAfter = deadAfter;
    copy.requestTimeout = requestTimeout;
    copy.retryAttempts = retryAttempts;
    copy.retryLimit = retryLimit;
    copy.retryBase = retryBase;
    copy.waitLimit = waitLimit;
    copy.lockTtl = lockTtl;
    copy.txTtl = txTtl;
    copy.listenerDeadline = listenerDeadline;
    copy.closeDeadline = closeDeadline;
    change.accept(copy);
    return copy;
  }

  private static Duration positive(Duration value, String name) {
    if (value.isNegative() || value.isZero() || value.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(name + " must be positive, and at most a year: " + value);
    }
    return value;
  }
}
