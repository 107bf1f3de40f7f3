package dev.escrow.internal.tx;

import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.SharedProfile;
import dev.escrow.internal.runtime.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What the engine needs of one store's mail. Any thread. */
public interface Recipients {
  /**
   * A change to an inbox, which joins the transaction once the body has run.
   *
   * @param sends whether it brings mail, so that the policy applies to the recipient
   * @param onLocked runs on the loop once the inbox is locked, and fails to abort the transaction
   * @param onCommitted runs on the loop if the transaction commits
   */
  record Delivery<T>(
      ProfileHandle<T> inbox,
      Consumer<Draft<T>> change,
      boolean sends,
      Supplier<CompletableFuture<Void>> onLocked,
      Runnable onCommitted) {
    /** A change that only removes. */
    public static <T> Delivery<T> removal(ProfileHandle<T> inbox, Consumer<Draft<T>> change) {
      return new Delivery<>(inbox, change, false, Futures::done, () -> {});
    }
  }

  /** Checks and encodes a message. */
  Delivery<?> address(ProfileId recipient, Object message, boolean mustExist);

  /** Deletes an inbox with its profile, unless it has mail. */
  Delivery<?> closure(ProfileId recipient);

  /** Sends one message, from no profile. */
  CompletableFuture<Outcome> send(SharedProfile<?> recipient, String id, Object message);

  /** As {@link Profile#claimMail}. */
  CompletableFuture<Integer> claim(ProfileHandle<?> recipient);
}
