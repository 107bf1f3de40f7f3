package dev.escrow.internal.server;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.KeyPage;
import dev.escrow.LoadOptions;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.ProfileStore;
import dev.escrow.ProfileView;
import dev.escrow.SharedProfile;
import dev.escrow.Timings;
import dev.escrow.internal.client.Host;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.lock.LockManager;
import dev.escrow.internal.profile.ProfileReader;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.session.SessionType;
import dev.escrow.internal.session.Sessions;
import dev.escrow.internal.shared.SharedProfiles;
import dev.escrow.internal.text.Texts;
import dev.escrow.internal.tx.Inbox;
import dev.escrow.internal.tx.Letter;
import dev.escrow.internal.tx.Mailroom;
import dev.escrow.internal.tx.Participation;
import dev.escrow.internal.tx.TransactionManager;
import dev.escrow.storage.Item;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link ProfileStore}. Thread-safe. */
final class Store<T> implements ProfileStore<T>, Mailroom {
  private final String name;
  private final SessionType<T> kind;
  private final @Nullable Letters<?> letters;
  private final Host host;
  private final LockManager locks;
  private final TransactionManager transactions;
  private final SharedProfiles shared;
  private final Sessions sessions;

  Store(
      String name,
      SessionType<T> kind,
      @Nullable Letters<?> letters,
      Host host,
      LockManager locks,
      TransactionManager transactions,
      SharedProfiles shared,
      Sessions sessions) {
    this.name = name;
    this.kind = kind;
    this.letters = letters;
    this.host = host;
    this.locks = locks;
    this.transactions = transactions;
    this.shared = shared;
    this.sessions = sessions;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public CompletableFuture<Profile<T>> load(String key, LoadOptions options) {
    return sessions.load(idOf(key), kind, options);
  }

  @Override
  public SharedProfile<T> shared(String key) {
    return shared.handle(idOf(key), kind.source());
  }

  @Override
  public CompletableFuture<Optional<ProfileView<T>>> view(String key) {
    ProfileReader viewer = new ProfileReader(host, Address.profile(idOf(key)));
    return host.serve("view", () -> viewer.view(kind.source().schema()));
  }

  @Override
  public CompletableFuture<KeyPage> keys() {
    return host.serve("keys", () -> keysFrom(null));
  }

  @Override
  public CompletableFuture<KeyPage> keys(String cursor) {
    requireNonNull(cursor, "cursor");
    return host.serve("keys", () -> keysFrom(cursor));
  }

  @Override
  public CompletableFuture<Outcome> send(String key, String id, Object message) {
    requireNonNull(message, "message");
    return transactions.send(this, inboxOf(idOf(key), host.timings()), id, message);
  }

  @Override
  public TransactionManager transactions() {
    return transactions;
  }

  @Override
  public Letter letter(ProfileId recipient, Object message) {
    if (letters == null) {
      throw takesNoMail();
    }
    return letters.write(recipient, message);
  }

  @Override
  public Participation<Inbox> inboxOf(ProfileId recipient, Timings timings) {
    if (kind.mail() == null) {
      throw takesNoMail();
    }
    return shared.party(Address.inboxOf(recipient), kind.mail().inboxes(), timings);
  }

  @Override
  public void nudge(ProfileId recipient) {
    locks.nudge(recipient);
  }

  /** Skips empty pages, which are common when the table holds much else. */
  private CompletableFuture<KeyPage> keysFrom(@Nullable String cursor) {
    String prefix = Address.profilesOf(name);
    return host.client(null)
        .send(StorageCall.scan(prefix, Address.HEAD, cursor))
        .thenCompose(
            page ->
                savedKeys(page.items())
                    .thenCompose(
                        keys ->
                            keys.isEmpty() && page.next() != null
                                ? keysFrom(page.next())
                                : completedFuture(
                                    new KeyPage(keys, Optional.ofNullable(page.next())))));
  }

  /** A profile whose first transaction is not settled yet exists if that transaction has won. */
  private CompletableFuture<List<String>> savedKeys(List<Item> heads) {
    Set<String> keys = new LinkedHashSet<>();
    return Futures.forAll(
            heads.stream().filter(Head::mayHoldData).toList(),
            item -> {
              Address address = Address.parse(item.key().partition()).orElseThrow();
              keys.add(address.id().key());
              return Head.holdsData(item)
                  ? Futures.done()
                  : new ProfileReader(host, address)
                      .resolve(Head.parse(address, item))
                      .thenApply(
                          it -> it.content().data() == null && keys.remove(address.id().key()));
            })
        .thenApply(settled -> List.copyOf(keys));
  }

  private ProfileId idOf(String key) {
    return new ProfileId(name, Texts.requireKey(key, "key"));
  }

  private IllegalStateException takesNoMail() {
    return new IllegalStateException("the store " + name + " was built without mail(...)");
  }
}
