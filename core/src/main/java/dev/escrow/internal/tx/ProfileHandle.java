package dev.escrow.internal.tx;

import static java.util.Objects.requireNonNull;

import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.Timings;
import dev.escrow.internal.profile.Participation;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What every {@link Participant} really is. Any thread. */
public interface ProfileHandle<T> extends Participant<T> {
  /** The transactions of the server that this profile belongs to. */
  TransactionManager transactions();

  /** Equal for handles that a body may use in place of each other. */
  Object identity();

  /** Starts a transaction's part. Later updates wait for it, so it must be finished. */
  Participation<T> enlist();

  /** The mail of this profile's store, if it takes any. */
  @Nullable Recipients mail();

  /** Whether the handle refuses a profile that has no data. */
  default boolean mustExist() {
    return false;
  }

  /** As {@link #mail}, for a call that needs it. */
  default Recipients requireMail() {
    Recipients mail = mail();
    if (mail == null) {
      throw new IllegalStateException("the store " + id().store() + " was built without mail(...)");
    }
    return mail;
  }

  /** The timings of the transactions that this profile starts by itself. */
  Timings timings();

  @Override
  default CompletableFuture<Outcome> redeem(String receiptId, UnaryOperator<T> grant) {
    requireNonNull(grant, "grant");
    return new TransactionSetup(transactions(), List.of(this), timings())
        .receipt(receiptId)
        .run(tx -> tx.update(this, grant));
  }
}
