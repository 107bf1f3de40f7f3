package dev.escrow.simulation;

import dev.escrow.Escrow;
import dev.escrow.Mailbox;
import dev.escrow.Metrics;
import dev.escrow.Outcome;
import dev.escrow.ProfileId;
import dev.escrow.ProfileStore;
import dev.escrow.SharedProfile;
import dev.escrow.StoreBuilder;
import dev.escrow.Timings;
import dev.escrow.admin.ImportPlan;
import dev.escrow.error.BusyException;
import dev.escrow.error.CorruptDataException;
import dev.escrow.error.EscrowException;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.error.OutcomeUnknownException;
import dev.escrow.error.ProfileLockedException;
import dev.escrow.simulation.Release.StoredLetter;
import dev.escrow.simulation.Release.StoredWallet;
import dev.escrow.simulation.model.Change;
import dev.escrow.simulation.model.Letter;
import dev.escrow.simulation.model.Violation;
import dev.escrow.simulation.model.Wallet;
import dev.escrow.testing.TestServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One game server: its stores, its sessions, and the futures that it is waiting for. */
final class Node {
  /** What the game throws on purpose. */
  static final class GameBug extends RuntimeException {
    private static final long serialVersionUID = 1;

    GameBug() {
      super("a bug in the game", null, false, false);
    }
  }

  final World world;
  final Release release;
  final TestServer server;
  final List<Seat> seats = new ArrayList<>();
  boolean closing;

  private final String name;
  private final @Nullable Sandbox sandbox;
  private final ProfileStore<StoredWallet> players;
  private final ProfileStore<StoredWallet> banks;
  private final List<Supplier<String>> awaited = new ArrayList<>();

  Node(World world, String name, Release release, Timings timings, boolean stateless) {
    this.world = world;
    this.name = name;
    this.release = release;
    Metrics metrics =
        new Metrics() {
          @Override
          public void lockTakenOver(String store) {
            world.tally.count(Tally.Path.TAKEOVER);
          }

          @Override
          public void storageCalled(String action, Duration latency, boolean succeeded) {
            if (!succeeded) {
              excuse(Duration.ZERO);
            }
          }
        };
    this.server =
        world.cluster.start(
            name,
            builder ->
                (stateless ? builder.stateless() : builder)
                    .timings(timings)
                    .metrics(metrics)
                    .maxConcurrentRequests(world.mix.requestSlots()));
    this.sandbox = stateless ? new Sandbox(this) : null;
    this.players =
        store(Mix.PLAYERS)
            .mail(release.letterClass, this::claim)
            .onClosing((profile, reason) -> List.copyOf(seats).forEach(it -> it.closing(profile)))
            .build();
    this.banks = store(Mix.BANKS).build();
  }

  Escrow escrow() {
    return server.escrow();
  }

  boolean isStateless() {
    return sandbox != null;
  }

  /** Whether it is stateless, and has tried for no lock since that moment. */
  boolean wasOptimisticSince(long nanos) {
    return sandbox != null && !sandbox.lockedSince(nanos);
  }

  /** As {@link Sandbox#thaw}. */
  void thaw() {
    if (sandbox != null) {
      sandbox.thaw();
    }
  }

  /** As {@link Sandbox#excuse}. */
  void excuse(Duration longer) {
    if (sandbox != null) {
      sandbox.excuse(longer);
    }
  }

  ProfileStore<StoredWallet> storeOf(ProfileId profile) {
    return profile.store().equals(Mix.PLAYERS) ? players : banks;
  }

  Mailbox<StoredLetter> inboxOf(ProfileId player) {
    return players.inbox(player.key(), release.letterClass);
  }

  SharedProfile<StoredWallet> handleOn(ProfileId id, boolean mustExist) {
    return mustExist ? storeOf(id).existing(id.key()) : storeOf(id).shared(id.key());
  }

  /** A handle on a shared profile. Now and then it names new owners, and tells the listener. */
  SharedProfile<StoredWallet> shared(
      ProfileId id, boolean mustExist, Change change, Consumer<Set<String>> onOwners) {
    SharedProfile<StoredWallet> handle = handleOn(id, mustExist);
    if (!world.mix.changesOwners() || !world.chance.percent(40)) {
      return handle;
    }
    Set<String> owners = change.uniqueOwners(id);
    onOwners.accept(owners);
    return handle.withOwners(owners);
  }

  /** This server's newest session of the profile, unless the game has heard that it ended. */
  @Nullable Seat seatOf(ProfileId profile) {
    return seats.stream().filter(seat -> seat.id().equals(profile)).reduce(null, (a, b) -> b);
  }

  Wallet toModel(StoredWallet stored) {
    return stored.toModel(world.model);
  }

  StoredWallet toStored(Wallet value) {
    world.tally.count(
        Tally.Path.NEWER_PROPERTY_CARRIED, release == Release.FIRST && value.gems() > 0 ? 1 : 0);
    return release.toStored(value);
  }

  /** A function for Escrow that tells the model what it saw and what it made. */
  UnaryOperator<StoredWallet> recorded(
      Invocation call, ProfileId profile, UnaryOperator<Wallet> edit) {
    return stored -> {
      Change change = call.run();
      Wallet before = toModel(stored);
      world.model.read(change, profile, before);
      Wallet after = world.model.write(change, profile, edit.apply(before));
      note(() -> change + " turns " + profile + " from " + before + " to " + after);
      return toStored(after);
    };
  }

  /** Expects the future to complete unless this server is killed, and passes on how it did. */
  <R> void watch(
      Supplier<String> call,
      CompletableFuture<R> future,
      BiConsumer<R, @Nullable Throwable> onAnswer) {
    note(() -> "calls " + call.get());
    awaited.add(call);
    long calledAt = world.nanos();
    if (sandbox != null) {
      sandbox.called();
    }
    future
        .handle(
            (value, wrapped) -> {
              Throwable failure =
                  wrapped instanceof CompletionException ? wrapped.getCause() : wrapped;
              awaited.remove(call);
              note(() -> call.get() + " -> " + (failure != null ? failure : describe(value)));
              if (failure != null) {
                requireExplained(failure);
              }
              onAnswer.accept(value, failure);
              if (sandbox != null) {
                sandbox.answered(calledAt, awaited.isEmpty());
              }
              return null;
            })
        .exceptionally(
            bug -> {
              world.fail(Violation.Kind.UNEXPECTED_ERROR, call.get() + ": " + bug.getCause());
              return null;
            });
  }

  /** A call that should still be answered, if there is one. */
  @Nullable Supplier<String> awaited() {
    return server.isKilled() || awaited.isEmpty() ? null : awaited.get(0);
  }

  /** No fault damages data or excuses an exception that Escrow does not document. */
  void requireExplained(Throwable failure) {
    boolean explained = failure instanceof EscrowException || failure instanceof GameBug;
    if (failure instanceof IncompatibleDataException) {
      world.tally.count(Tally.Path.OLD_SERVER_REFUSED);
      explained =
          (release != Release.CENTS && failure.getMessage().contains("cents"))
              || (release == Release.FIRST && failure.getMessage().contains("cannot delete"));
    } else if (failure instanceof BusyException || failure instanceof ProfileLockedException) {
      excuse(Duration.ZERO);
    } else if (failure instanceof OutcomeUnknownException) {
      world.tally.count(Tally.Path.OUTCOME_UNKNOWN);
    }
    if (!explained || failure instanceof CorruptDataException) {
      world.fail(Violation.Kind.UNEXPECTED_ERROR, name + " got " + failure);
    }
  }

  void note(Supplier<String> what) {
    world.note(name, what);
  }

  /** The text of a future or a plan holds its identity, which differs between replays. */
  private static Object describe(@Nullable Object answer) {
    Object inner = answer instanceof Optional<?> maybe && maybe.isPresent() ? maybe.get() : answer;
    if (inner instanceof Outcome.Aborted aborted) {
      return aborted.reason() + ": " + aborted.message();
    }
    if (inner instanceof ImportPlan) {
      return "a plan";
    }
    return inner instanceof Outcome.Pending ? "Pending" : Objects.toString(inner, "done");
  }

  private StoreBuilder<StoredWallet> store(String storeName) {
    StoreBuilder<StoredWallet> store =
        escrow()
            .store(storeName, release.walletClass)
            .template(toStored(Wallet.TEMPLATE))
            .validator("no debt", wallet -> wallet.coins() >= 0);
    release.declareMigrations(store, world.tally);
    if (world.mix.lends()) {
      store.allowRemoteTransactions();
    }
    if (world.mix.indexes()) {
      store.attribute(Index.ATTRIBUTE, wallet -> Index.attributeOf(wallet.stamp()));
    }
    return store;
  }

  private StoredWallet claim(StoredWallet stored, StoredLetter message) {
    Wallet before = toModel(stored);
    Letter letter = message.toModel();
    if (world.refusingMail && (before.stamp() + letter.number()) % 3 == 0) {
      world.tally.count(Tally.Path.MAIL_REFUSED);
      throw new GameBug();
    }
    world.tally.count(Tally.Path.MAIL_CLAIMED);
    Wallet after = world.model.claim(letter, before);
    note(() -> "claims " + letter + ", from r" + before.stamp() + " to " + after);
    return toStored(after);
  }

  @Override
  public String toString() {
    return name;
  }
}
