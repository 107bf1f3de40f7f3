package dev.escrow;

import dev.escrow.error.ProfileNotFoundException;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * The profiles of one type, by key. Keys and owners are 1 to 256 characters of valid Unicode; any
 * other is refused with an {@link IllegalArgumentException}. Thread-safe.
 */
public interface ProfileStore<T> {
  /** The store's name. */
  String name();

  /**
   * Starts a session: locks the profile, finishes any transaction that a crash interrupted, and
   * returns it. A live holder, even this server, is asked to save and let go; a dead one is taken
   * over. Cancelling the future leaves no lock.
   *
   * @throws IllegalStateException on a stateless server
   */
  default CompletableFuture<Profile<T>> load(String key) {
    return load(key, LoadOptions.defaults());
  }

  /** As {@link #load(String)}, and names the profile's owners. */
  default CompletableFuture<Profile<T>> load(String key, Set<String> owners) {
    return load(key, LoadOptions.defaults().withOwners(owners));
  }

  /** As {@link #load(String)}, with options. */
  CompletableFuture<Profile<T>> load(String key, LoadOptions options);

  /**
   * A handle for using a profile without a session. If nothing is stored, the profile starts from
   * the template. Making a handle sends no request.
   */
  SharedProfile<T> shared(String key);

  /**
   * As {@link #shared}, but it never starts a profile from the template. If nothing is stored, a
   * transaction aborts as {@link AbortReason#NOT_FOUND}, and an update fails with a {@link
   * ProfileNotFoundException}. Use it for every key that comes from a client.
   */
  SharedProfile<T> existing(String key);

  /**
   * A profile's inbox, for a transaction that reads it or takes messages from it.
   *
   * @param type the type that was given to {@link StoreBuilder#mail}
   */
  <M> Mailbox<M> inbox(String key, Class<M> type);

  /**
   * Reads what is durable of a profile, without its lock and without writing. The result has every
   * transaction that committed before the call, and no undecided one. Empty if nothing is saved.
   */
  CompletableFuture<Optional<ProfileView<T>>> view(String key);

  /**
   * Reads the newest checkpoint whose value was written at or before a time, with the migrations
   * that it lacks. It may miss what changed in the interval between checkpoints before that time.
   * Empty if there is none; see {@link StoreBuilder#keepHistory}.
   */
  CompletableFuture<Optional<ProfileView<T>>> viewAt(String key, Instant time);

  /**
   * Plans to take a profile back to the checkpoint that {@link #viewAt} shows, and to replay on it
   * every transaction since. It writes nothing, and works even if a validator or a migration
   * refuses the profile as it is now.
   *
   * @param quantities JSON Pointers to the numbers that move by their difference, such as {@code
   *     /coins}, where {@code *} stands for any one name or index. Any other value must be what the
   *     transaction found.
   */
  CompletableFuture<Restore<T>> restore(String key, Instant time, String... quantities);

  /** Lists the first page of keys, in no particular order. This scans the table. */
  CompletableFuture<KeyPage> keys();

  /** Lists the page of keys that {@link KeyPage#next()} names. */
  CompletableFuture<KeyPage> keys(String cursor);

  /**
   * Sends mail from outside any profile, as a payment webhook does, at most once per id. It is no
   * trade, so no policy applies.
   */
  CompletableFuture<Outcome> send(String key, String id, Object message);
}
