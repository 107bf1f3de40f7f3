package dev.escrow.internal.tx;

import dev.escrow.ProfileId;
import dev.escrow.ProfileStore;
import dev.escrow.Timings;

/** What every {@link ProfileStore} really is, as far as mail goes. */
public interface Mailroom {
  /** The transactions of the server that this store belongs to. Any thread. */
  TransactionManager transactions();

  /** Checks and encodes a message. Any thread. */
  Letter letter(ProfileId recipient, Object message);

  /** A party for the recipient's inbox. Any thread. */
  Participation<Inbox> inboxOf(ProfileId recipient, Timings timings);

  /** Lets the recipient's session, if there is one, know of committed mail. */
  void nudge(ProfileId recipient);
}
