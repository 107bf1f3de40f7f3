package dev.escrow;

import dev.escrow.error.OutcomeUnknownException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/**
 * A profile that any server changes, such as a guild bank or an offline player. Each use locks it
 * briefly; a profile in a live session is refused, unless its store allows remote transactions.
 * Immutable and thread-safe.
 */
public interface SharedProfile<T> extends Participant<T> {
  /**
   * Applies the function to the stored value, and returns the result when it is durable. A
   * stateless server may run the function again after a conflict, but only one run applies. Updates
   * that queue up on one server share a write. A failure means that this one did not apply, unless
   * it is an {@link OutcomeUnknownException}.
   */
  CompletableFuture<T> updateAndSave(UnaryOperator<T> change);

  /**
   * Applies the mail that waits for this profile now, and returns how many messages that was. One
   * that the handler refuses stays in the inbox.
   *
   * @throws IllegalStateException if the store takes no mail
   */
  CompletableFuture<Integer> claimMail();

  /**
   * As {@link ProfileStore#send}. If this handle came from {@link ProfileStore#existing}, the
   * outcome is {@link AbortReason#NOT_FOUND} unless the profile exists.
   */
  CompletableFuture<Outcome> send(String id, Object message);

  /**
   * A handle whose commits replace the profile's owners, at most 256 and possibly none. They change
   * with the transaction, or not at all.
   */
  SharedProfile<T> withOwners(Set<String> owners);

  /**
   * A handle whose updates and receipts use other timings, such as another {@code lockTtl}.
   *
   * @throws IllegalArgumentException if the change sets a timing of the whole server, such as
   *     {@code beat}
   */
  SharedProfile<T> withTimings(UnaryOperator<Timings> change);
}
