package dev.escrow.internal.server;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.KeyPage;
import dev.escrow.LoadOptions;
import dev.escrow.Mailbox;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.ProfileStore;
import dev.escrow.ProfileView;
import dev.escrow.Restore;
import dev.escrow.SharedProfile;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.history.Checkpoints;
import dev.escrow.internal.history.GameRestore;
import dev.escrow.internal.history.Quantities;
import dev.escrow.internal.history.Restorer;
import dev.escrow.internal.mail.Mailroom;
import dev.escrow.internal.profile.ProfileReader;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.session.SessionType;
import dev.escrow.internal.session.Sessions;
import dev.escrow.internal.shared.SharedProfiles;
import dev.escrow.internal.text.Texts;
import dev.escrow.storage.Item;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link ProfileStore}. Thread-safe. */
record Store<T>(
    EventLoop loop,
    StorageClient client,
    Callbacks callbacks,
    SharedProfiles shared,
    @Nullable Sessions sessions,
    Restorer restorer,
    String name,
    SessionType<T> kind)
    implements ProfileStore<T> {
  @Override
  public String toString() {
    return name;
  }

  @Override
  public CompletableFuture<Profile<T>> load(String key, LoadOptions options) {
    if (sessions == null) {
      throw new IllegalStateException(
          "a stateless server has no sessions: use existing(key) or shared(key)");
    }
    return sessions.load(idOf(key), kind, options);
  }

  @Override
  public SharedProfile<T> shared(String key) {
    return shared.profile(idOf(key), kind.profile(), kind.mail(), false);
  }

  @Override
  public SharedProfile<T> existing(String key) {
    return shared.profile(idOf(key), kind.profile(), kind.mail(), true);
  }

  @Override
  public <M> Mailbox<M> inbox(String key, Class<M> type) {
    return mailroom().mailbox(idOf(key), type);
  }

  @Override
  public CompletableFuture<Optional<ProfileView<T>>> view(String key) {
    ProfileReader viewer = new ProfileReader(loop, client, Address.profile(idOf(key)));
    return callbacks.serve("view", () -> viewer.view(kind.profile().schema(), callbacks));
  }

  @Override
  public CompletableFuture<Optional<ProfileView<T>>> viewAt(String key, Instant time) {
    requireNonNull(time, "time");
    Checkpoints checkpoints = new Checkpoints(loop, client, idOf(key));
    return callbacks.serve(
        "viewAt", () -> checkpoints.viewAt(time, kind.profile().schema(), callbacks));
  }

  @Override
  public CompletableFuture<Restore<T>> restore(String key, Instant time, String... quantities) {
    requireNonNull(time, "time");
    ProfileId id = idOf(key);
    Quantities named = Quantities.of(quantities);

    return callbacks.serve(
        "restore",
        () ->
            restorer
                .plan(id, time, named, kind.profile(), new byte[0])
                .thenApply(plan -> new GameRestore<>(restorer, plan)));
  }

  @Override
  public CompletableFuture<KeyPage> keys() {
    return callbacks.serve("keys", () -> keysFrom(null));
  }

  @Override
  public CompletableFuture<KeyPage> keys(String cursor) {
    requireNonNull(cursor, "cursor");
    return callbacks.serve("keys", () -> keysFrom(cursor));
  }

  @Override
  public CompletableFuture<Outcome> send(String key, String id, Object message) {
    return shared(key).send(id, message);
  }

  /** Skips empty pages, which are common when the table holds much else. */
  private CompletableFuture<KeyPage> keysFrom(@Nullable String cursor) {
    String prefix = Address.profilesOf(name);
    return client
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

  /**
   * A profile whose first transaction or whose deletion is not settled yet exists as the journal
   * says.
   */
  private CompletableFuture<List<String>> savedKeys(List<Item> heads) {
    Set<String> keys = new LinkedHashSet<>();
    return Futures.forAll(
            heads.stream().filter(Head::mayHoldData).toList(),
            item -> {
              Address address = Address.parse(item.key().partition()).orElseThrow();
              keys.add(address.id().key());
              return Head.holdsData(item) && !Head.mayBeDeleted(item)
                  ? Futures.done()
                  : new ProfileReader(loop, client, address)
                      .resolve(Head.parse(address, item))
                      .thenApply(
                          it -> it.content().data() == null && keys.remove(address.id().key()));
            })
        .thenApply(settled -> List.copyOf(keys));
  }

  private ProfileId idOf(String key) {
    return new ProfileId(name, Texts.requireKey(key, "key"));
  }

  private Mailroom<T, ?> mailroom() {
    if (kind.mail() == null) {
      throw new IllegalStateException("the store " + name + " was built without mail(...)");
    }
    return kind.mail();
  }
}
