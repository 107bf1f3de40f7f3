package dev.escrow;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.error.InvalidDataException;
import dev.escrow.error.StorageFailedException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Settings for a store. Only the template is required. Not thread-safe.
 *
 * <p>Listeners hear of session profiles. They run on the callback executor, and one that throws is
 * logged and harms nothing. One profile's notifications arrive in order.
 */
public interface StoreBuilder<T> {
  /** What a new profile starts as, and the source of declared properties that stored data lacks. */
  StoreBuilder<T> template(T template);

  /** Replaces the JSON codec. */
  StoreBuilder<T> codec(Codec<T> codec);

  /** Writes the JSON of profiles and mail with a copy of the game's own mapper. */
  StoreBuilder<T> mapper(ObjectMapper mapper);

  /** Adds a check that every loaded or changed value must pass; {@code rule} names it in errors. */
  StoreBuilder<T> validator(String rule, Predicate<? super T> check);

  /** Lowers the limit on a profile's encoded size, which is 4 MiB. */
  StoreBuilder<T> maxBytes(int bytes);

  /**
   * Whether the ledger keeps what each transaction changes in this store's profiles and inboxes. It
   * does by default, if the data is JSON. Without that, a transaction cannot be replayed or undone.
   */
  StoreBuilder<T> recordChanges(boolean record);

  /**
   * Appends a migration, which changes stored JSON in place, once per profile. Never rename,
   * reorder or remove one. A server that lacks it refuses the profiles that have had it. A store
   * that takes mail must use the form with a message function.
   */
  StoreBuilder<T> migration(String name, Consumer<ObjectNode> change);

  /**
   * Appends a migration that also changes, once, each message from a sender that lacked it. A
   * message that is not a JSON object is passed as the property {@code value} of one. A message
   * from a sender that has the migration waits until a server that has it too holds the profile.
   */
  StoreBuilder<T> migration(
      String name, Consumer<ObjectNode> profileChange, Consumer<ObjectNode> messageChange);

  /**
   * Appends a migration that only adds properties. A server that lacks it still opens the profile,
   * and keeps what it does not know.
   */
  StoreBuilder<T> compatibleMigration(String name, Consumer<ObjectNode> change);

  /**
   * Appends a compatible migration that also adds properties to messages that were sent without it.
   */
  StoreBuilder<T> compatibleMigration(
      String name, Consumer<ObjectNode> profileChange, Consumer<ObjectNode> messageChange);

  /**
   * Imports a profile that has no stored data yet, by key, under its lock. Empty means "use the
   * template"; a failure stores nothing, and fails the load with a {@link StorageFailedException},
   * so that it is tried again. Fail with an {@link InvalidDataException} if that would be
   * pointless. It never runs for a deleted profile, or for an erased one whose tombstone is still
   * stored. Called on a thread that may block.
   */
  StoreBuilder<T> firstLoad(Function<String, ? extends CompletionStage<Optional<T>>> importer);

  /**
   * Lets the store receive mail. The handler returns the profile with one message applied, and
   * follows the rules of a transaction body. If it throws, that message stays in the inbox, and is
   * tried again when the profile changes. So a handler may run more than once for a message, and
   * must have no side effects; only one run counts.
   */
  <M> StoreBuilder<T> mail(Class<M> type, BiFunction<T, M, T> handler);

  /**
   * Keeps checkpoints, which are copies of earlier values, for {@link ProfileStore#viewAt} and
   * {@link ProfileStore#restore}, and puts every transaction in the ledger, even one with no id. A
   * profile's durable value is copied before a write if the last copy is over an hour old, and
   * before a migration is saved.
   *
   * <p>A profile remembers the setting, so a server that lacks it leaves no gap. To stop keeping
   * history, pass {@link Duration#ZERO}.
   *
   * @param retention how long after a value was superseded pruning may remove its copy
   */
  StoreBuilder<T> keepHistory(Duration retention);

  /** As {@link #keepHistory(Duration)}, with another interval between checkpoints than an hour. */
  StoreBuilder<T> keepHistory(Duration retention, Duration interval);

  /**
   * Lets transactions on other servers reach a profile that is in a session. The session saves,
   * lends its lock for a moment, and adopts the result, so {@link #onBeforeSave} must write only
   * fields that no transaction changes.
   */
  StoreBuilder<T> allowRemoteTransactions();

  /**
   * Puts a value on each profile's main item as a plain attribute, for the game's own secondary
   * index. It shows only committed values.
   *
   * @param name spelled like a store's name, and none that Escrow uses
   * @param value gives always a whole number, or always an enum constant or 1 to 1,024 bytes of
   *     text; null leaves the attribute off
   */
  StoreBuilder<T> attribute(String name, Function<? super T, ?> value);

  /** Hears, once in each session, of a message that could not be applied and stays in the inbox. */
  StoreBuilder<T> onMailRefused(Consumer<MailRefusal> listener);

  /** Hears of a profile's new value. Changes that outrun the listener arrive as the latest one. */
  StoreBuilder<T> onChanged(BiConsumer<Profile<T>, T> listener);

  /**
   * Runs before every save, autosave, release and remote transaction, so that the game can {@code
   * update} the profile with its live state. The save waits for it, up to {@link
   * Timings#listenerDeadline()}.
   */
  StoreBuilder<T> onBeforeSave(Consumer<Profile<T>> listener);

  /**
   * Runs when a session is about to end in good order, while the profile can still be updated. The
   * release waits for it, up to {@link Timings#listenerDeadline()}.
   */
  StoreBuilder<T> onClosing(BiConsumer<Profile<T>, EndReason> listener);

  /** Hears once that a session has ended, and why. */
  StoreBuilder<T> onSessionEnded(BiConsumer<Profile<T>, EndReason> listener);

  /** Hears that a profile has become {@link Profile.State#BLOCKED}. */
  StoreBuilder<T> onBlocked(Consumer<Profile<T>> listener);

  /** Hears that a blocked profile is usable again, and holds the transaction's result. */
  StoreBuilder<T> onUnblocked(Consumer<Profile<T>> listener);

  /**
   * Builds the store.
   *
   * @throws InvalidDataException if the template could not be stored
   * @throws IllegalArgumentException if it takes mail and a plain migration has no message
   *     function, or if it keeps history and does not record changes
   */
  ProfileStore<T> build();
}
