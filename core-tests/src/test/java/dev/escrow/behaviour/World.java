package dev.escrow.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.escrow.AbortReason;
import dev.escrow.EscrowBuilder;
import dev.escrow.Outcome;
import dev.escrow.StoreBuilder;
import dev.escrow.admin.Admin;
import dev.escrow.error.CorruptDataException;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Value;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import dev.escrow.testing.TestCluster;
import dev.escrow.testing.TestServer;
import dev.escrow.testing.VirtualTime;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A cluster of game servers, and ways to look at what they stored. Tests extend it. */
class World {
  final TestCluster cluster;
  final VirtualTime time;
  private Game auditor;

  World() {
    this(1);
  }

  World(long seed) {
    cluster = TestCluster.withSeed(seed);
    time = cluster.time();
  }

  Game start(String name) {
    return start(name, Game::acceptPayments);
  }

  Game start(String name, Consumer<StoreBuilder<Player>> store) {
    return Game.on(cluster.start(name), store);
  }

  Game startWith(String name, Consumer<EscrowBuilder> settings) {
    return Game.on(cluster.start(name, settings), Game::acceptPayments);
  }

  /** Stores a profile and leaves it free. */
  void given(String key, Player value) {
    auditor().shared(key).updateAndSave(p -> value).join();
  }

  /** What is durable of a profile; the template if nothing is. */
  Player stored(String key) {
    return auditor().view(key).orElse(Player.NEW);
  }

  private Game auditor() {
    if (auditor == null) {
      auditor = start("auditor");
    }
    return auditor;
  }

  /** An operator whose clock is this far ahead. */
  Admin operator(Duration ahead) {
    TestServer machine = cluster.start("operator");
    machine.skewClock(ahead);
    return Admin.on(machine.storage())
        .scheduler(machine.scheduler())
        .random(new SplittableRandom(2))
        .build();
  }

  void pass(long seconds) {
    time.advance(Duration.ofSeconds(seconds));
  }

  /** The virtual time that the action takes. */
  Duration timed(Runnable action) {
    long start = time.nanoTime();
    action.run();
    return Duration.ofNanos(time.nanoTime() - start);
  }

  /** Holds the game's next call at this step, starts the action, and waits until it gets there. */
  <T> Held<T> holdAt(Game game, Step step, Supplier<CompletableFuture<T>> action) {
    Injection hold = game.storage().next(step).inject(Fault.HOLD);
    CompletableFuture<T> result = action.get();
    time.await(hold.firstHit());
    return new Held<>(hold, result);
  }

  /** An action that is stuck at one call. */
  record Held<T>(Injection hold, CompletableFuture<T> result) {
    T finish() {
      hold.lift();
      return result.join();
    }
  }

  List<Item> items(String sortPrefix) {
    return cluster.table().items().stream()
        .filter(item -> item.key().sort().startsWith(sortPrefix))
        .toList();
  }

  Item head(String key) {
    return cluster.table().read(new Key("profile#players#" + key, "head")).join().orElseThrow();
  }

  void overwrite(Item item, String field, Value value) {
    Map<String, Value> fields = new HashMap<>(item.fields());
    fields.put(field, value);
    Item changed = new Item(item.key(), item.version(), fields);
    assertThat(cluster.table().write(changed, Condition.exactly(item.version())).join()).isTrue();
  }

  void assertNoLocks() {
    assertThat(items("head")).filteredOn(item -> item.fields().containsKey("lock")).isEmpty();
  }

  /** A chunk is garbage if its profile can be read without it. */
  void assertNoGarbage() {
    for (Item chunk : items("chunk#")) {
      String key = chunk.key().partition().split("#", 3)[2];
      cluster.table().delete(chunk.key(), chunk.version()).join();
      assertThat(catchThrowable(() -> stored(key)))
          .as("reading without %s", chunk.key())
          .hasCauseInstanceOf(CorruptDataException.class);
      cluster.table().write(chunk, Condition.ABSENT).join();
    }
  }

  static List<Step> steps(List<Call> calls) {
    return calls.stream().map(Call::step).toList();
  }

  static <E extends Throwable> E assertFails(CompletableFuture<?> future, Class<E> type) {
    Throwable thrown = catchThrowable(future::join);
    assertThat(thrown).as("the failure").isInstanceOf(CompletionException.class);
    assertThat(thrown.getCause()).isInstanceOf(type);
    return type.cast(thrown.getCause());
  }

  static void assertCommits(CompletableFuture<Outcome> outcome) {
    assertThat(outcome.join()).isInstanceOf(Outcome.Committed.class);
  }

  static void assertDuplicate(CompletableFuture<Outcome> outcome) {
    assertThat(outcome.join()).isInstanceOf(Outcome.Duplicate.class);
  }

  static Outcome.Pending assertPending(CompletableFuture<Outcome> outcome) {
    assertThat(outcome.join()).isInstanceOf(Outcome.Pending.class);
    return (Outcome.Pending) outcome.join();
  }

  static Outcome.Aborted assertAborts(CompletableFuture<Outcome> outcome, AbortReason reason) {
    assertThat(outcome.join()).isInstanceOf(Outcome.Aborted.class);
    Outcome.Aborted aborted = (Outcome.Aborted) outcome.join();
    assertThat(aborted.reason()).as("the reason of %s", aborted).isEqualTo(reason);
    return aborted;
  }
}
