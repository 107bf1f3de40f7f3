package dev.escrow.internal.profile;

import dev.escrow.internal.codec.Schema;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Retention;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where one kind of profile's values come from. Immutable.
 *
 * @param firstLoad starts the import of a profile that has no data; it must not block
 * @param replacesDamage whether damaged data opens as the template, for an operator to replace. It
 *     stays as it is unless a transaction commits over it.
 * @param recordsChanges whether the ledger keeps what transactions change
 * @param history null to keep whatever history the head says
 */
public record ProfileType<T>(
    Schema<T> schema,
    @Nullable Function<String, CompletableFuture<Optional<T>>> firstLoad,
    boolean replacesDamage,
    boolean recordsChanges,
    @Nullable Retention history) {
  /** A source that refuses damaged data. */
  public ProfileType(
      Schema<T> schema,
      @Nullable Function<String, CompletableFuture<Optional<T>>> firstLoad,
      boolean recordsChanges) {
    this(schema, firstLoad, false, recordsChanges, null);
  }

  /** Refuses a head that this server could not open, so that nobody is disturbed for it. */
  public void inspect(Head head) {
    schema.checkMigrations(head.address().id(), head.content().migrations());
  }
}
