package dev.escrow.testing;

import static java.util.Objects.requireNonNull;

import java.time.Duration;

/**
 * What goes wrong with one storage call. Immutable.
 *
 * @param delay for the kinds that name one; the others ignore it
 */
public record Fault(Kind kind, Duration delay) {
  /** Nothing goes wrong. */
  public static final Fault NONE = of(Kind.NONE);

  /** The call never arrives, so it times out. */
  public static final Fault LOSE_REQUEST = of(Kind.LOSE_REQUEST);

  /** The call takes effect but is never answered, so it times out. */
  public static final Fault LOSE_REPLY = of(Kind.LOSE_REPLY);

  /** The call takes effect, and fails at once with a broken connection. */
  public static final Fault DISCONNECT = of(Kind.DISCONNECT);

  /** The call has no effect, and fails with an error that is worth a retry. */
  public static final Fault THROTTLE = of(Kind.THROTTLE);

  /** The call has no effect, and fails with a denial of access. */
  public static final Fault DENY = of(Kind.DENY);

  /** The call takes effect, its reply is lost, and the client's own retry is denied. */
  public static final Fault DENY_RESEND = of(Kind.DENY_RESEND);

  /** The call arrives when the fault is lifted, even if its sender has given up or died. */
  public static final Fault HOLD = of(Kind.HOLD);

  /** The call takes effect, and is answered when the fault is lifted. */
  public static final Fault HOLD_REPLY = of(Kind.HOLD_REPLY);

  /** The server dies instead of sending the call. */
  public static final Fault CRASH_BEFORE = of(Kind.CRASH_BEFORE);

  /** The call takes effect, and the server dies before it hears. */
  public static final Fault CRASH_AFTER = of(Kind.CRASH_AFTER);

  /** The kinds of fault. The constant or method of the same name describes each. */
  public enum Kind {
    NONE,
    LOSE_REQUEST,
    LOSE_REPLY,
    DISCONNECT,
    THROTTLE,
    DENY,
    DENY_RESEND,
    HOLD,
    HOLD_REPLY,
    CRASH_BEFORE,
    CRASH_AFTER,
    DELAY,
    DELAY_REPLY,
    DUPLICATE,
    RESEND
  }

  public Fault {
    requireNonNull(kind, "kind");
    if (delay.isNegative()) {
      throw new IllegalArgumentException("a delay cannot be negative: " + delay);
    }
  }

  /** The call arrives this much later, even if its sender has given up or died. */
  public static Fault delay(Duration delay) {
    return new Fault(Kind.DELAY, delay);
  }

  /** The call takes effect, and is answered this much later. */
  public static Fault delayReply(Duration delay) {
    return new Fault(Kind.DELAY_REPLY, delay);
  }

  /** The call is answered as usual, and a copy of it arrives this much later. */
  public static Fault duplicate(Duration delay) {
    return new Fault(Kind.DUPLICATE, delay);
  }

  /**
   * The call takes effect, its reply is lost, and this much later the client sends it again by
   * itself, as the AWS SDK does. The server hears only the second answer.
   */
  public static Fault resend(Duration delay) {
    return new Fault(Kind.RESEND, delay);
  }

  private static Fault of(Kind kind) {
    return new Fault(kind, Duration.ZERO);
  }

  @Override
  public String toString() {
    return delay.isZero() ? kind.name() : kind + " " + delay.toMillis() + " ms";
  }
}
