package dev.escrow.internal.profile;

import dev.escrow.ProfileId;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.codec.RawSchema;
import dev.escrow.internal.codec.Schema;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Retention;
import dev.escrow.storage.Value;
import java.util.Map;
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
 * @param attributes null to leave a head's attributes as they are
 * @param lends whether its sessions lend their profiles to transactions on other servers
 */
public record ProfileType<T>(
    Schema<T> schema,
    @Nullable Function<String, CompletableFuture<Optional<T>>> firstLoad,
    boolean replacesDamage,
    boolean recordsChanges,
    @Nullable Retention history,
    @Nullable Attributes<T> attributes,
    boolean lends) {
  /** Opens any profile as its bytes, and a damaged one as nothing. */
  public static final ProfileType<RawSchema.Raw> RAW =
      new ProfileType<>(RawSchema.INSTANCE, null, true, true, null);

  /** A type that has no sessions, and no attributes of its own. */
  public ProfileType(
      Schema<T> schema,
      @Nullable Function<String, CompletableFuture<Optional<T>>> firstLoad,
      boolean replacesDamage,
      boolean recordsChanges,
      @Nullable Retention history) {
    this(schema, firstLoad, replacesDamage, recordsChanges, history, null, false);
  }

  /** A source that refuses damaged data. */
  public ProfileType(
      Schema<T> schema,
      @Nullable Function<String, CompletableFuture<Optional<T>>> firstLoad,
      boolean recordsChanges) {
    this(schema, firstLoad, false, recordsChanges, null);
  }

  /** As {@link Schema#accept}, and checks the attributes too. */
  public Checked<T> accept(ProfileId profile, Checked<T> previous, T next) {
    Checked<T> checked = schema.accept(profile, previous, next);
    if (checked != previous && attributes != null) {
      attributes.check(profile, () -> Optional.of(previous.get()), next);
    }
    return checked;
  }

  /** The attributes of a value; null if the type has no say in them. Workers only. */
  public @Nullable Map<String, Value> attributesOf(Checked<T> value) {
    return attributes == null ? null : attributes.of(value.get());
  }

  /** Refuses a head that this server could not open, so that nobody is disturbed for it. */
  public void inspect(Head head) {
    schema.checkMigrations(head.address().id(), head.content().migrations());
  }
}
