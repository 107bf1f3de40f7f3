package dev.escrow.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Escrow;
import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.StoreBuilder;
import dev.escrow.Timings;
import dev.escrow.Transaction;
import dev.escrow.error.ProfileInactiveException;
import dev.escrow.storage.Condition;
import dev.escrow.storage.InMemoryStorage;
import dev.escrow.testing.Fault;
import dev.escrow.testing.FaultyStorage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Many threads on two servers, then an audit. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StressTest {
  private static final int PLAYERS = 12;
  private static final int THREADS = 8;
  private static final int STEPS = 400;
  private static final Timings QUICK =
      Timings.defaults()
          .withAutosave(Duration.ofMillis(20))
          .withPresence(Duration.ofMillis(20), Duration.ofMinutes(1))
          .withRetries(20, Duration.ofMillis(1));

  private final InMemoryStorage table = new InMemoryStorage();
  private final Map<String, Profile<Player>> sessions = new ConcurrentHashMap<>();
  private final Map<Escrow, ProfileStore<Player>> stores = new LinkedHashMap<>();
  private final AtomicLong minted = new AtomicLong();
  private final AtomicLong trades = new AtomicLong();
  private final Set<String> receipts = ConcurrentHashMap.newKeySet();

  @Test
  void coinsAndItemsAreConserved() throws Exception {
    List<Escrow> servers = List.of(start(1), start(2));
    List<String> keys = IntStream.range(0, PLAYERS).mapToObj(i -> "p" + i).toList();
    for (String key : keys) {
      sessions.put(key, stores.get(servers.get(0)).load(key).join());
      sessions.get(key).update(p -> p.with("relic of " + key)).join();
    }

    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      List<Future<?>> workers = new ArrayList<>();
      for (int seed = 0; seed < THREADS; seed++) {
        SplittableRandom random = new SplittableRandom(seed);
        workers.add(pool.submit(() -> work(servers, random)));
      }
      for (Future<?> worker : workers) {
        worker.get();
      }
    } finally {
      pool.shutdownNow();
      servers.forEach(Escrow::close);
    }

    assertThat(table.items()).noneMatch(item -> item.fields().containsKey("lock"));
    World audit = new World();
    table.items().forEach(item -> audit.cluster.table().write(item, Condition.ABSENT));
    Game auditor = audit.start("audit");
    List<Profile<Player>> all =
        Stream.concat(keys.stream(), Stream.of("bank")).map(auditor::load).toList();
    audit.pass(5);
    assertThat(all.stream().mapToLong(p -> p.get().coins()).sum())
        .isEqualTo(100L * all.size() + minted.get());
    assertThat(all).flatMap(p -> p.get().items()).hasSize(PLAYERS).doesNotHaveDuplicates();
    assertThat(trades).hasValueGreaterThan(100);
  }

  private Escrow start(long seed) {
    FaultyStorage storage = FaultyStorage.wrap(table);
    Random random = new Random(seed);
    storage.policy(
        call ->
            switch (random.nextInt(50)) {
              case 0 -> Fault.DISCONNECT;
              case 1 -> Fault.THROTTLE;
              case 2 -> Fault.duplicate(Duration.ofMillis(3));
              default -> Fault.NONE;
            });
    Escrow escrow = Escrow.on(storage).timings(QUICK).build();
    StoreBuilder<Player> store = escrow.store("players", Player.class).template(Player.NEW);
    Game.acceptPayments(store);
    stores.put(escrow, store.build());
    return escrow;
  }

  private void work(List<Escrow> servers, SplittableRandom random) {
    for (int i = 0; i < STEPS; i++) {
      Escrow escrow = servers.get(random.nextInt(4) / 3);
      try {
        step(escrow, stores.get(escrow), random);
      } catch (CompletionException e) {
        if (!(e.getCause() instanceof ProfileInactiveException)) {
          throw e;
        }
      }
    }
  }

  private void step(Escrow escrow, ProfileStore<Player> store, SplittableRandom random) {
    Profile<Player> one = sessions.get("p" + random.nextInt(PLAYERS));
    Profile<Player> other = sessions.get("p" + random.nextInt(PLAYERS));
    switch (random.nextInt(24)) {
      case 0 -> {
        Profile<Player> moved = store.load(one.key()).join();
        sessions.compute(one.key(), (k, old) -> moved.state() == Profile.State.ENDED ? old : moved);
      }
      case 1 ->
          minted.addAndGet(
              store.shared("bank").updateAndSave(p -> p.plus(1)).thenApply(p -> 1).join());
      case 2 -> trade(escrow, one, store.shared("bank"));
      case 3 ->
          escrow
              .atomic(one)
              .run(
                  tx -> {
                    tx.update(one, p -> p.plus(-7));
                    tx.send(store, other.key(), new Payment(7));
                  })
              .join();
      case 4, 5 -> {
        String receipt = one.key() + "-" + random.nextInt(5);
        if (one.redeem(receipt, p -> p.plus(1_000)).join() instanceof Outcome.Committed) {
          assertThat(receipts.add(receipt)).as("first grant of %s", receipt).isTrue();
          minted.addAndGet(1_000);
        }
      }
      case 6, 7 -> one.save().join();
      case 8 -> store.view(one.key()).join();
      case 9, 10, 11, 12, 13 ->
          minted.addAndGet(one.update(p -> p.plus(1)).thenApply(p -> 1).join());
      default -> trade(escrow, one, other);
    }
  }

  private void trade(Escrow escrow, Participant<Player> from, Participant<Player> to) {
    Consumer<Transaction> moveItem =
        tx ->
            tx.get(from).items().stream()
                .findFirst()
                .ifPresent(
                    item -> {
                      tx.update(from, p -> p.without(item));
                      tx.update(to, p -> p.with(item));
                    });
    if (escrow.atomic(from, to).run(moveItem.andThen(Game.payment(to, from, 3))).join().applied()) {
      trades.incrementAndGet();
    }
  }
}
