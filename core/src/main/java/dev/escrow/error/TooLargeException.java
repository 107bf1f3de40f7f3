package dev.escrow.error;

import dev.escrow.ProfileId;
import org.jspecify.annotations.Nullable;

/** A value is over its size limit. Nothing changed. */
public final class TooLargeException extends EscrowException {
  private static final long serialVersionUID = 1;

  private final long size;
  private final long limit;

  public TooLargeException(@Nullable ProfileId profile, String what, long size, long limit) {
    super(profile, what + " is " + size + " bytes, over the limit of " + limit, null);
    this.size = size;
    this.limit = limit;
  }

  /** The value's size in bytes. */
  public long size() {
    return size;
  }

  /** The limit in bytes. */
  public long limit() {
    return limit;
  }
}
