package dev.escrow.testing;

import static dev.escrow.testing.TestClusterTest.pay;
import static dev.escrow.testing.TestClusterTest.wallets;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.StorageException;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import dev.escrow.testing.TestClusterTest.Wallet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LimitsTest {
  private static final int KB = 1024;
  private static final Version FIRST = new Version(1, 0);
  private static final Limits INSTANT =
      Limits.dynamoDb().withLatency(Duration.ZERO, Duration.ZERO).withTail(0, Duration.ZERO);

  private final TestCluster cluster = TestCluster.withSeed(1);
  private final VirtualTime time = cluster.time();
  private final TestServer server = cluster.start("a");
  private final FaultyStorage storage = server.storage();

  @Test
  void aGameIsLoadTestedOnASmallTable() {
    TestCluster cluster = TestCluster.withSeed(7);
    cluster.limit(Limits.dynamoDb().withTableCapacity(500, 1_000));
    TestServer a = cluster.start("a");
    ProfileStore<Wallet> onA = wallets(a);
    List<Profile<Wallet>> players =
        IntStream.range(0, 100).mapToObj(i -> onA.load("player-" + i).join()).toList();

    Usage before = cluster.usage();
    cluster.throttle(Duration.ofMillis(300), Call::isWrite);
    List<CompletableFuture<Outcome>> trades = new ArrayList<>();
    for (int i = 0; i < 100; i += 2) {
      trades.add(pay(a.escrow(), players.get(i), players.get(i + 1)));
    }

    assertTrue(trades.stream().allMatch(trade -> trade.join().applied()));
    assertTrue(cluster.usage().minus(before).throttled() > 0);
    assertEquals(150, cluster.usage(Step.PREPARE, Step.DECIDE).writeUnits());
  }

  @Test
  void aWriteCostsTheLargerOfTheOldItemAndTheNew() {
    assertThat(cost(put("p", "s", 3 * KB))).isEqualTo(new Usage(1, 0, 3, 0));
    assertThat(cost(replace(3 * KB + 1)).writeUnits()).isEqualTo(4);
    assertThat(cost(replace(100)).writeUnits()).isEqualTo(4);
    assertThat(cost(replace(2 * KB)).writeUnits()).isEqualTo(2);
    assertThat(cost(storage.delete(new Key("p", "s"), FIRST)).writeUnits()).isEqualTo(2);
  }

  @Test
  void aWriteWhoseConditionFailsIsBilled() {
    assertThat(cost(replace(9 * KB)).writeUnits()).as("with no item").isEqualTo(1);
    time.await(put("p", "s", 5 * KB));

    assertThat(cost(put("p", "s", 100)).writeUnits()).isEqualTo(5);
    assertThat(cost(put("p", "s", 7 * KB)).writeUnits()).isEqualTo(7);
    assertThat(cost(storage.delete(new Key("p", "s"), new Version(2, 0))).writeUnits())
        .isEqualTo(5);
  }

  @Test
  void aDecisionCostsItsRecord() {
    Value entry = new Value.Bytes(new byte[2 * KB]);

    Usage used = cost(storage.decide(new Proposal(new Key("t", "decision"), "x", entry, 1, 1, 0)));

    assertThat(used).isEqualTo(new Usage(1, 0, 3, 0)).isEqualTo(cluster.usage(Step.DECIDE));
    assertThat(cluster.usage(Step.READ)).isEqualTo(new Usage(0, 0, 0, 0));
  }

  @Test
  void aReadCostsAllThatItReturnsAndAMissCostsOneUnit() {
    IntStream.range(0, 4).forEach(i -> time.await(put("p", "s" + i, 5 * KB)));

    assertThat(cost(storage.read(new Key("p", "s0")))).isEqualTo(new Usage(1, 0, 0, 2));
    assertThat(cost(storage.list("p", "s")).readUnits()).isEqualTo(5);
    assertThat(cost(storage.scan("", "", null)).readUnits()).isEqualTo(5);
    assertThat(cost(storage.read(new Key("p", "none"))).readUnits()).isEqualTo(1);
    assertThat(cost(storage.verify())).isEqualTo(new Usage(1, 0, 0, 0));
  }

  @Test
  void aPartitionsWritesAreThrottledApartFromItsReadsAndFromOtherPartitions() {
    cluster.limit(INSTANT);

    assertThat(served(1_500, i -> put("hot", "s" + i, 100))).isEqualTo(1_000);
    assertThat(served(4_000, i -> storage.read(new Key("hot", "s0")))).isBetween(3_000L, 3_001L);
    assertThat(served(1_500, i -> put("cold" + i, "s", 100))).isEqualTo(1_500);
    assertThat(cluster.table().items()).hasSize(2_500);
    assertThat(cluster.usage().writeUnits()).isEqualTo(2_500);
  }

  @Test
  void capacityComesBackAtItsRateAndOnlyOneSecondOfItIsSaved() {
    cluster.limit(INSTANT);
    served(1_000, i -> put("hot", "a" + i, 100));

    time.advance(ofMillis(250));
    assertThat(served(2_000, i -> put("hot", "b" + i, 100))).isEqualTo(250);
    time.advance(ofMinutes(1));
    assertThat(served(2_000, i -> put("hot", "c" + i, 100))).isEqualTo(1_000);
  }

  @Test
  void theTableThrottlesAllPartitionsTogether() {
    cluster.limit(INSTANT.withTableCapacity(100, 200));

    assertThat(served(500, i -> put("p" + i, "s", 100))).isEqualTo(100);
    assertThat(served(500, i -> storage.read(new Key("p" + i, "s")))).isEqualTo(200);
    assertThat(failure(put("another", "s", 100))).hasMessageContaining("the table is over");
  }

  @Test
  void anItemLargerThanASecondsCapacityPassesAndIsPaidOffAfterwards() {
    cluster.limit(INSTANT.withPartitionCapacity(100, 100));
    assertThat(time.await(put("p", "large", 300 * KB))).isTrue();

    time.advance(ofSeconds(2));
    assertThat(failure(put("p", "s", 100)).kind()).isEqualTo(StorageException.Kind.RETRY);
    time.advance(ofMillis(1));
    assertThat(time.await(put("p", "s", 100))).isTrue();
  }

  @Test
  void aThrottleHitsTheChosenCallsOfEveryServerUntilItEnds() {
    Throttle throttle = cluster.throttle(ofSeconds(5), call -> call.key().partition().equals("p"));

    assertThat(failure(put("p", "s", 100)).kind()).isEqualTo(StorageException.Kind.RETRY);
    failure(cluster.start("b").storage().read(new Key("p", "s")));
    assertThat(time.await(put("q", "s", 100))).isTrue();
    time.advance(ofSeconds(5));

    assertThat(time.await(put("p", "s", 100))).isTrue();
    assertThat(throttle.hits()).isEqualTo(2);
    assertThat(cluster.usage()).isEqualTo(new Usage(4, 2, 2, 0));
  }

  @Test
  void aServersOwnPartitionCanBeThrottledAndLiftedEarly() {
    wallets(server).load("alice").join();
    Optional<String> id = Optional.of(server.escrow().serverId());

    Throttle throttle = cluster.throttle(ofMinutes(9), c -> c.isWrite() && c.server().equals(id));
    time.advance(ofSeconds(5));
    throttle.lift();
    long hits = throttle.hits();
    time.advance(ofSeconds(5));

    assertThat(cluster.usage(Step.BEAT).throttled()).isPositive().isEqualTo(hits);
    assertThat(cluster.usage(Step.POLL).throttled()).isZero();
  }

  @Test
  void latencyHasATailAndFollowsTheSeed() {
    List<Long> millis = roundTrips(1);

    assertThat(millis).allMatch(taken -> taken >= 4 && taken < 110);
    assertThat(millis.stream().filter(taken -> taken >= 10).count()).isBetween(30L, 70L);
    assertThat(millis).isEqualTo(roundTrips(1)).isNotEqualTo(roundTrips(2));
  }

  private static List<Long> roundTrips(long seed) {
    TestCluster cluster = TestCluster.withSeed(seed);
    FaultyStorage storage = cluster.start("a").storage();
    cluster.limit(Limits.dynamoDb());
    List<Long> millis = new ArrayList<>();
    for (int i = 0; i < 5_000; i++) {
      long start = cluster.time().nanoTime();
      cluster.time().await(storage.read(new Key("p", "s")));
      millis.add(Duration.ofNanos(cluster.time().nanoTime() - start).toMillis());
    }
    return millis;
  }

  @Test
  void theSdkTriesAThrottledCallFourTimesOverAboutFourSeconds() {
    cluster.limit(Limits.dynamoDb().withSdkRetries());
    cluster.throttle(Duration.ofHours(1), call -> true);

    IntStream.range(0, 100).forEach(i -> failure(put("p", "s", 100)));

    assertThat(cluster.usage().requests()).isEqualTo(400);
    assertThat(Duration.ofNanos(time.nanoTime() / 100)).isBetween(ofSeconds(3), ofSeconds(4));
  }

  @Test
  void theSdksRetryCanFailAgainstItsOwnFirstTry() {
    cluster.limit(Limits.dynamoDb().withSdkRetries());
    storage.next().inject(Fault.DISCONNECT);

    assertThat(time.await(put("p", "s", 100))).isFalse();
    assertThat(cluster.table().items()).hasSize(1);
  }

  @Test
  void aDeniedRetryDoesNotClaimThatNothingApplied() {
    cluster.limit(Limits.dynamoDb().withSdkRetries());
    storage.next().inject(Fault.DISCONNECT);
    storage.every().inject(Fault.DENY);

    assertThat(failure(put("p", "s", 100)).kind()).isEqualTo(StorageException.Kind.FATAL);
    assertThat(failure(put("q", "s", 100)).kind()).isEqualTo(StorageException.Kind.REFUSED);
  }

  @Test
  void theSdkStopsTryingWhenTheCallIsCancelledOrItsServerDies() {
    cluster.limit(Limits.dynamoDb().withSdkRetries());
    cluster.throttle(ofMinutes(1), call -> true);

    put("p", "s", 100).cancel(true);
    time.advance(ofSeconds(10));
    put("p", "s", 100);
    server.kill();
    time.advance(ofSeconds(10));

    assertThat(cluster.usage().requests()).isEqualTo(2);
  }

  @Test
  void limitsThatMakeNoSenseAreRefused() {
    Limits limits = Limits.dynamoDb();

    assertThatIllegalArgumentException().isThrownBy(() -> limits.withTableCapacity(0, 1));
    assertThatIllegalArgumentException().isThrownBy(() -> limits.withPartitionCapacity(1, -1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> limits.withLatency(ofMillis(2), ofMillis(1)));
    assertThatIllegalArgumentException().isThrownBy(() -> limits.withTail(Double.NaN, ofMillis(1)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> cluster.throttle(ofMillis(-1), Call::isWrite));
  }

  private CompletableFuture<Boolean> put(String partition, String sort, int bytes) {
    return storage.write(item(new Key(partition, sort), bytes), Condition.ABSENT);
  }

  private CompletableFuture<Boolean> replace(int bytes) {
    return storage.write(item(new Key("p", "s"), bytes), Condition.exactly(FIRST));
  }

  private static Item item(Key key, int bytes) {
    int overhead = new Item(key, FIRST, Map.of("v", new Value.Text(""))).size();
    return new Item(key, FIRST, Map.of("v", new Value.Bytes(new byte[bytes - overhead])));
  }

  /** The call must not have arrived yet. */
  private Usage cost(CompletableFuture<?> call) {
    Usage before = cluster.usage();
    time.await(call);
    return cluster.usage().minus(before);
  }

  private long served(int count, IntFunction<CompletableFuture<?>> call) {
    List<CompletableFuture<?>> calls = IntStream.range(0, count).mapToObj(call).toList();
    return calls.stream().filter(sent -> time.await(sent.handle((v, e) -> e == null))).count();
  }

  private StorageException failure(CompletableFuture<?> call) {
    Throwable error = time.await(call.handle((value, thrown) -> thrown));
    assertThat(error).isInstanceOf(StorageException.class);
    return (StorageException) error;
  }
}
