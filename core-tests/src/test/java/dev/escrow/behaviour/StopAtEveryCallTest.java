package dev.escrow.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.AbortReason;
import dev.escrow.EscrowBuilder;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.SharedProfile;
import dev.escrow.error.EscrowException;
import dev.escrow.storage.Value;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Breaks each deal at each of its storage calls in turn, and audits what fresh servers find. */
class StopAtEveryCallTest {
  private static final Duration PAST_TIMEOUT = Duration.ofSeconds(7);

  static Stream<Arguments> crashes() {
    return dealsWith(Fault.CRASH_BEFORE, Fault.CRASH_AFTER);
  }

  static Stream<Arguments> hiccups() {
    return dealsWith(
        Fault.LOSE_REPLY,
        Fault.delay(PAST_TIMEOUT),
        Fault.resend(Duration.ofMillis(50)),
        Fault.duplicate(Duration.ofSeconds(1)));
  }

  static Stream<Arguments> denials() {
    return dealsWith(Fault.DENY, Fault.DENY_RESEND);
  }

  static Stream<Arguments> outages() {
    return dealsWith(Fault.HOLD, Fault.LOSE_REPLY);
  }

  @ParameterizedTest(name = "{0}: {1}")
  @MethodSource("crashes")
  void aCrashLeavesAllOrNothingInEveryOrderOfLoading(Deal deal, Fault crash) {
    for (int call = 0, calls = callsOf(deal); call < calls; call++) {
      for (List<String> order : orders(deal)) {
        Trial trial = new Trial(deal, call, 1, crash);
        trial.check(
            () -> {
              assertThat(trial.victim.server().isKilled()).isTrue();
              trial.audit(order);
            });
      }
    }
  }

  @ParameterizedTest(name = "{0}: {1}")
  @MethodSource("hiccups")
  void oneBadCallIsRiddenOut(Deal deal, Fault hiccup) {
    atEveryCall(
        deal,
        1,
        hiccup,
        trial -> {
          assertThat(trial.failure).isNull();
          // A lender does not wait as long as a request may take.
          boolean loanEnded =
              !trial.online.isEmpty()
                  && trial.told instanceof Outcome.Aborted aborted
                  && aborted.reason() == AbortReason.LOCK_LOST;
          if (!loanEnded) {
            assertThat(trial.told).isInstanceOf(Outcome.Committed.class);
          }
        });
  }

  @ParameterizedTest(name = "{0}: {1}")
  @MethodSource("denials")
  void aDeniedCallLeavesAllOrNothing(Deal deal, Fault denial) {
    atEveryCall(deal, 1, denial, trial -> assertThat(trial.fault.hits()).isOne());
  }

  @ParameterizedTest(name = "{0}: {1}")
  @MethodSource("outages")
  void anOutagePastEveryRetryLeavesAllOrNothing(Deal deal, Fault outage) {
    atEveryCall(deal, Integer.MAX_VALUE, outage, trial -> trial.fault.lift());
  }

  @ParameterizedTest
  @MethodSource("dev.escrow.behaviour.Deal#all")
  void aServerThatFreezesAndIsTakenOverStillTellsTheTruth(Deal deal) {
    interruptAtEveryCall(
        deal,
        trial -> {
          trial.victim.server().pause();
          trial.loadOnFreshServers(orders(deal).get(0));
          trial.victim.server().resume();
        });
  }

  @ParameterizedTest
  @MethodSource("dev.escrow.behaviour.Deal#all")
  void aHandOffAtAnyMomentLeavesAllOrNothing(Deal deal) {
    interruptAtEveryCall(
        deal,
        trial -> {
          Game rival = trial.start("rival");
          for (String key : orders(deal).get(0)) {
            rival.players().load(key).thenCompose(Profile::release);
          }
        });
  }

  @ParameterizedTest
  @MethodSource("dev.escrow.behaviour.Deal#all")
  void aCloseAtAnyMomentLeavesNoLock(Deal deal) {
    interruptAtEveryCall(
        deal,
        trial -> {
          assertThat(trial.timed(trial.victim.escrow()::close))
              .isLessThan(Duration.ofSeconds(trial.online.isEmpty() ? 1 : 3));
          trial.assertNoLockOf(trial.victim);
        });
  }

  @ParameterizedTest
  @MethodSource("dev.escrow.behaviour.Deal#stateless")
  void aHandlerThatDiesBarelyDelaysTheNextWhichFindsAllOrNothing(Deal deal) {
    atEveryCall(
        deal,
        1,
        Fault.CRASH_AFTER,
        trial -> {
          boolean locked =
              trial.items("head").stream().anyMatch(it -> it.fields().containsKey("lock"));
          assertThat(
                  trial.timed(
                      () -> assertThat(trial.readByHandler()).isIn(deal.before(), deal.after())))
              .isLessThan(Duration.ofMillis(locked ? 3_000 : 500));
        });
  }

  @ParameterizedTest
  @MethodSource("dev.escrow.behaviour.Deal#remote")
  void aLentPlayerKeepsPlayingWhereverTheBorrowerDies(Deal deal) {
    atEveryCall(
        deal,
        1,
        deal.cast().lenderSuffers() ? Fault.LOSE_REPLY : Fault.CRASH_AFTER,
        trial -> {
          trial.pass(15);
          for (Profile<Player> lent : trial.online) {
            assertThat(lent.state()).isEqualTo(Profile.State.ACTIVE);
            assertThat(lent.get()).isEqualTo(trial.stored(lent.key()));
            lent.save().join();
          }
        });
  }

  /** The call is slow, so that the interruption has time to take hold. */
  private static void interruptAtEveryCall(Deal deal, Consumer<Trial> interruption) {
    for (int call = 0, calls = callsOf(deal); call < calls; call++) {
      Trial trial = new Trial(deal, call, 1, Fault.delay(Duration.ofMillis(600)));
      trial.fault.firstHit().thenRun(() -> trial.time.execute(() -> interruption.accept(trial)));
      trial.check(() -> trial.audit(orders(deal).get(0)));
    }
  }

  private static void atEveryCall(Deal deal, int times, Fault fault, Consumer<Trial> afterPlay) {
    List<List<String>> orders = orders(deal);
    for (int call = 0, calls = callsOf(deal); call < calls; call++) {
      List<String> order = orders.get(call % orders.size());
      Trial trial = new Trial(deal, call, times, fault);
      trial.check(
          () -> {
            afterPlay.accept(trial);
            trial.audit(order);
          });
    }
  }

  private static int callsOf(Deal deal) {
    Trial clean = new Trial(deal, 0, Integer.MAX_VALUE, Fault.NONE);
    clean.check(() -> assertThat(clean.told).isInstanceOf(Outcome.Committed.class));
    return Math.toIntExact(clean.fault.hits());
  }

  private static Stream<Arguments> dealsWith(Fault... faults) {
    return Deal.all().stream().flatMap(deal -> Stream.of(faults).map(f -> Arguments.of(deal, f)));
  }

  private static List<List<String>> orders(Deal deal) {
    return orders(deal.before().keySet().stream().sorted().toList());
  }

  private static List<List<String>> orders(List<String> keys) {
    if (keys.size() == 1) {
      return List.of(keys);
    }
    List<List<String>> orders = new ArrayList<>();
    for (String first : keys) {
      for (List<String> rest : orders(keys.stream().filter(k -> !k.equals(first)).toList())) {
        orders.add(Stream.concat(Stream.of(first), rest.stream()).toList());
      }
    }
    return orders;
  }

  /** One play of a deal. The seed is fixed, so it matches the clean play up to the fault. */
  private static final class Trial extends World {
    final Deal deal;
    final Game player;
    final Game victim;
    final List<Profile<Player>> online;
    final Injection fault;
    final int call;
    Outcome told;
    Throwable failure;

    Trial(Deal deal, int call, int times, Fault fault) {
      this.deal = deal;
      this.call = call;
      new TreeMap<>(deal.before()).forEach(this::given);
      Deal.Cast cast = deal.cast();
      Game lender = cast.online().isEmpty() ? null : start("lender");
      this.online = cast.online().stream().map(key -> lender.load(key)).toList();
      this.player = start("player", cast.stateless());
      this.victim = cast.lenderSuffers() ? lender : player;
      this.fault = victim.storage().next().skip(call).times(times).inject(fault);
    }

    @Override
    Game start(String name) {
      return start(name, false);
    }

    private Game start(String name, boolean stateless) {
      return Game.on(
          stateless ? cluster.start(name, EscrowBuilder::stateless) : cluster.start(name),
          store ->
              Game.acceptPayments(
                  deal.cast().online().isEmpty() ? store : store.allowRemoteTransactions()));
    }

    void assertNoLockOf(Game game) {
      Value server = new Value.Text(game.escrow().serverId());
      assertThat(items("head"))
          .noneMatch(
              head ->
                  head.fields().get("lock") instanceof Value.Fields lock
                      && lock.fields().containsValue(server));
    }

    /** The deal's profiles, as one transaction on a new stateless server finds them. */
    Map<String, Player> readByHandler() {
      Game handler = start("reader", true);
      List<SharedProfile<Player>> all = orders(deal).get(0).stream().map(handler::shared).toList();
      Map<String, Player> found = new HashMap<>();
      assertCommits(
          handler
              .escrow()
              .atomic(all)
              .run(tx -> all.forEach(it -> found.put(it.key(), tx.get(it)))));
      return found;
    }

    void check(Runnable checks) {
      try {
        play();
        checks.run();
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(
            "at call " + call + ", " + fault.firstHit().getNow(null) + ", told " + told + ": " + e,
            e);
      }
    }

    private void play() {
      try {
        deal.script().accept(player, outcome -> told = outcome);
        if (!online.isEmpty()) {
          time.advance(Duration.ofMillis(100));
        } // The lender takes its lock back.

      } catch (CompletionException e) {
        assertThat(e.getCause()).isInstanceOf(EscrowException.class);
        failure = e.getCause();
      } catch (IllegalStateException e) {
        if (!victim.server().isKilled()) {
          throw e;
        }
      }
      time.await(fault.firstHit());
      time.advance(Duration.ofMillis(10));
    }

    void audit(List<String> order) {
      Map<String, Player> found = loadOnFreshServers(order);
      assertThat(found).isIn(deal.before(), deal.after());
      boolean applied = found.equals(deal.after());
      if (told instanceof Outcome.Pending pending) {
        assertThat(pending.resolution().join().applied()).as("resolution").isEqualTo(applied);
      } else if (told != null) {
        assertThat(told.applied()).as("the outcome is true").isEqualTo(applied);
      }

      Game next = start("next");
      Class<?> expected = applied ? Outcome.Duplicate.class : Outcome.Committed.class;
      deal.script()
          .accept(
              deal.cast().stateless() ? start("again", true) : next,
              outcome -> assertThat(outcome).isInstanceOf(expected));
      time.advance(PAST_TIMEOUT);
      assertThat(loadAndRelease(order, key -> next)).isEqualTo(deal.after());
      pass(1);
      assertNoGarbage();
      if (!victim.server().isKilled()) {
        assertNoLocks();
      }
    }

    private Map<String, Player> loadOnFreshServers(List<String> order) {
      return loadAndRelease(order, key -> start("fresh-" + key));
    }

    private Map<String, Player> loadAndRelease(List<String> order, Function<String, Game> where) {
      List<Profile<Player>> sessions = order.stream().map(k -> where.apply(k).load(k)).toList();
      pass(15); // Mail waits for a dead sender's lock on the inbox.
      Map<String, Player> found = new HashMap<>();
      for (Profile<Player> session : sessions) {
        found.put(session.key(), session.get());
        session.release().join();
      }
      return found;
    }
  }
}
