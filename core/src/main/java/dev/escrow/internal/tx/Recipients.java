package dev.escrow.internal.tx;

import dev.escrow.ProfileStore;
import java.util.function.UnaryOperator;

/** What every {@link ProfileStore} really is, as far as a body's mail goes. Any thread. */
public interface Recipients {
  /**
   * A change to an inbox, which joins the transaction once the body has run.
   *
   * @param onCommitted runs on the loop if the transaction commits
   */
  record Delivery<T>(ProfileHandle<T> inbox, UnaryOperator<T> change, Runnable onCommitted) {}

  /** Checks and encodes a message. */
  Delivery<?> address(String key, Object message);
}
