package dev.escrow.simulation.model;

/** A broken promise. Immutable. */
public record Violation(Kind kind, String detail) {
  /** Which promise. */
  public enum Kind {
    /** A value was seen that no function made. */
    INVENTED_VALUE,
    /** Two durable revisions of a profile do not build on each other, so one of them is lost. */
    FORKED_HISTORY,
    /** A load or a view lacked something that was durable before it began. */
    STALE_READ,
    /** A transaction committed on a value that it only read, and that had already been replaced. */
    STALE_PARTICIPANT,
    /** A profile's owners are not those of the last commit that named any. */
    WRONG_OWNERS,
    /** A profile is stored, though no session held it and no call on it committed. */
    CREATED_BY_ABORT,
    /** A live session refused one of its updates, ran it out of order, or went on without it. */
    LOST_UPDATE,
    /** A change took effect though its caller was told that it never would. */
    DENIED_YET_APPLIED,
    /** An answer claimed something that did not happen. */
    FALSE_ANSWER,
    /** Two calls with one id took effect. */
    ID_APPLIED_TWICE,
    /** The retry of a committed id was not recognised. */
    MISSED_REPLAY,
    MAIL_APPLIED_TWICE,
    MAIL_LOST,
    /** A claim on demand or a deletion succeeded, and an earlier letter was still in the inbox. */
    MAIL_LEFT_BEHIND,
    /** A head showed the game's index a value that the profile did not have. */
    WRONG_ATTRIBUTE,
    /** A stateless server answered from half of another transaction. */
    TORN_READ,
    /** A stateless server had a request out, or a lock, after it had answered every call. */
    WORK_AFTER_ANSWER,
    /** An export had a letter both in the profile and in its inbox, or in neither. */
    TORN_EXPORT,
    NOT_CONSERVED,
    /** Data was seen after its erasure or deletion. */
    RESURRECTED,
    /** A call failed in a way that no injected fault explains, such as damaged data. */
    UNEXPECTED_ERROR,
    /** Something did not finish after the faults had stopped. */
    STUCK,
    /** A lock, a chunk or another record outlived its use. */
    LEFTOVER
  }

  @Override
  public String toString() {
    return kind + ": " + detail;
  }
}
