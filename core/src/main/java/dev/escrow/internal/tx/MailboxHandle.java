package dev.escrow.internal.tx;

import dev.escrow.Mailbox;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * What every {@link Mailbox} really is. A body reads it without a lock, and the inbox then joins
 * with the others that the body sends to, since inboxes are locked last and in order.
 */
public interface MailboxHandle<M> extends Mailbox<M> {
  /** One body's copy of the inbox. */
  interface Contents<M> {
    List<M> messages();

    List<M> take(Predicate<? super M> which);

    /** Fails if the inbox no longer holds what was read. */
    CompletableFuture<Void> confirm();

    /** Removes what was taken, provided that the inbox is still as it was read. */
    Recipients.Delivery<?> removal();
  }

  /** Any thread. */
  TransactionManager transactions();

  CompletableFuture<Contents<M>> read();
}
