package dev.escrow.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.AbortReason;
import dev.escrow.EndReason;
import dev.escrow.Escrow;
import dev.escrow.Metrics;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.Timings;
import dev.escrow.dynamodb.Proxy.Reply;
import dev.escrow.dynamodb.Proxy.Request;
import dev.escrow.error.StorageFailedException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EscrowFaultsIT extends ProxiedTest {
  private final AtomicInteger coreRetries = new AtomicInteger();
  private final Metrics metrics =
      new Metrics() {
        @Override
        public void storageRetried(String action) {
          coreRetries.incrementAndGet();
        }
      };

  @BeforeEach
  void forgetRetries() {
    coreRetries.set(0);
  }

  @Test
  void eachStepSucceedsOnceThoughItsReplyIsLostAndItIsResent() {
    try (Escrow escrow = Escrow.on(storage).metrics(metrics).build()) {
      ProfileStore<Player> players = Player.storeOn(escrow);
      Profile<Player> buyer = players.load("bob").join();
      Profile<Player> seller = losingReply(Request::writesHead, () -> players.load("alice").join());

      seller.update(p -> p.with("sword")).join();
      losingReply(Request::writesHead, () -> seller.save().join());
      Outcome sale =
          losingReply(
              request -> request.action().equals("UpdateItem"),
              () -> EscrowIT.sell(escrow, seller, buyer));
      losingReply(Request::writesHead, () -> seller.release().join());
      Profile<Player> again = losingReply(Request::writesHead, () -> players.load("alice").join());

      assertThat(sale).isInstanceOf(Outcome.Committed.class);
      assertThat(seller.ended().join()).isEqualTo(EndReason.RELEASED);
      assertThat(again.state()).isEqualTo(Profile.State.ACTIVE);
    }
    assertThat(coreRetries).hasValue(5);
    assertStored(new Player(130, List.of()), new Player(70, List.of("sword")));
  }

  @Test
  void aTradeCommitsThoughItsCredentialsExpireAtTheDecision() {
    AtomicInteger decisions = new AtomicInteger();
    proxy.answer(
        request ->
            request.action().equals("UpdateItem") && decisions.incrementAndGet() == 1
                ? Reply.error(400, "ExpiredTokenException")
                : request.forward());

    try (Escrow escrow = Escrow.on(storage).build()) {
      ProfileStore<Player> players = Player.storeOn(escrow);
      Profile<Player> seller = players.load("alice").join();
      seller.update(p -> p.with("sword")).join();

      assertThat(EscrowIT.sell(escrow, seller, players.load("bob").join()))
          .isInstanceOf(Outcome.Committed.class);
    }
    assertStored(new Player(130, List.of()), new Player(70, List.of("sword")));
  }

  @Test
  void throttlesAreRetriedAndNeverReadAsALostLock() {
    Map<String, AtomicInteger> tries = new ConcurrentHashMap<>();
    proxy.answer(
        request -> {
          String kind = request.action() + " " + request.partition().replaceAll("#.*", "");
          int count = tries.computeIfAbsent(kind, first -> new AtomicInteger()).incrementAndGet();
          return count <= 2 ? Reply.THROTTLED : request.forward();
        });
    Timings quick = Timings.defaults().withRetries(5, Duration.ofMillis(10));

    try (Escrow escrow = Escrow.on(storage).timings(quick).build()) {
      ProfileStore<Player> players = Player.storeOn(escrow);
      Profile<Player> seller = players.load("alice").join();
      Profile<Player> buyer = players.load("bob").join();
      seller.update(p -> p.with("sword")).join();

      tries.remove("PutItem profile");
      seller.save().join();
      tries.remove("PutItem profile");
      assertThat(EscrowIT.sell(escrow, seller, buyer)).isInstanceOf(Outcome.Committed.class);
      tries.remove("PutItem profile");
      seller.release().join();
      players.keys().join();
      assertThat(escrow.outcome("another-offer").join()).isEmpty();

      assertThat(seller.ended().join()).isEqualTo(EndReason.RELEASED);
      assertThat(buyer.state()).isEqualTo(Profile.State.ACTIVE);
    }
    assertThat(proxy.actions())
        .containsOnly(
            "DescribeTable", "GetItem", "Query", "Scan", "PutItem", "UpdateItem", "DeleteItem");
    assertThat(tries.values()).allMatch(count -> count.get() > 2);
    assertStored(new Player(130, List.of()), new Player(70, List.of("sword")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"DescribeTable", "Query", "PutItem"})
  void aDeniedLoadFailsAtOnceNamingTheAction(String action) {
    try (Escrow escrow = Escrow.on(storage).metrics(metrics).build()) {
      deny(request -> request.action().equals(action));

      assertThatThrownBy(Player.storeOn(escrow).load("alice")::join)
          .cause()
          .isInstanceOf(StorageFailedException.class)
          .hasMessageContainingAll("dynamodb:" + action, table);

      assertThat(coreRetries).hasValue(0);
      proxy.answer(Request::forward);
    }
  }

  @Test
  void aDeniedSaveFailsAtOnceAndKeepsTheSessionAndItsData() {
    try (Escrow escrow = Escrow.on(storage).metrics(metrics).build()) {
      Profile<Player> alice = Player.storeOn(escrow).load("alice").join();
      alice.update(p -> p.plus(1)).join();
      deny(Request::writesHead);

      assertThatThrownBy(alice.save()::join)
          .cause()
          .isInstanceOf(StorageFailedException.class)
          .hasMessageContainingAll("dynamodb:PutItem", "alice");

      assertThat(coreRetries).hasValue(0);
      proxy.answer(Request::forward);
    }
    assertStored(new Player(101, List.of()), new Player(100, List.of()));
  }

  @Test
  void aDeniedDecisionAbortsAtOnce() {
    try (Escrow escrow = Escrow.on(storage).metrics(metrics).build()) {
      ProfileStore<Player> players = Player.storeOn(escrow);
      Profile<Player> seller = players.load("alice").join();
      Profile<Player> buyer = players.load("bob").join();
      seller.update(p -> p.with("sword")).join();
      deny(request -> request.action().equals("UpdateItem"));

      assertThat(EscrowIT.sell(escrow, seller, buyer))
          .isInstanceOfSatisfying(
              Outcome.Aborted.class,
              aborted -> {
                assertThat(aborted.reason()).isEqualTo(AbortReason.STORAGE_FAILED);
                assertThat(aborted.message()).contains("dynamodb:UpdateItem");
              });

      assertThat(proxy.actions()).containsOnlyOnce("UpdateItem");
      proxy.answer(Request::forward);
    }
    assertStored(new Player(100, List.of("sword")), new Player(100, List.of()));
  }

  @Test
  void aDenialAfterALostCommitIsPendingAndThenCommitted() {
    try (Escrow escrow = Escrow.on(storage).metrics(metrics).build()) {
      ProfileStore<Player> players = Player.storeOn(escrow);
      Profile<Player> seller = players.load("alice").join();
      Profile<Player> buyer = players.load("bob").join();
      seller.update(p -> p.with("sword")).join();
      var applied = new AtomicBoolean();
      proxy.answer(
          request -> {
            if (!request.action().equals("UpdateItem")) {
              return request.forward();
            }
            return applied.getAndSet(true) ? Reply.DENIED : request.applyAndLoseReply();
          });

      Outcome sale = EscrowIT.sell(escrow, seller, buyer);
      proxy.answer(Request::forward);

      assertThat(sale).isInstanceOf(Outcome.Pending.class);
      assertThat(((Outcome.Pending) sale).resolution().join())
          .isInstanceOf(Outcome.Committed.class);
    }
    assertStored(new Player(130, List.of()), new Player(70, List.of("sword")));
  }

  /** Applies the first chosen request, loses its reply, and checks that it was sent again. */
  private <T> T losingReply(Predicate<Request> chosen, Supplier<T> step) {
    var lost = new AtomicBoolean();
    proxy.answer(
        request ->
            chosen.test(request) && !lost.getAndSet(true)
                ? request.applyAndLoseReply()
                : request.forward());

    T result = step.get();

    var bodies = proxy.requests().stream().filter(chosen).map(Request::body).toList();
    assertThat(bodies).startsWith(bodies.get(0), bodies.get(0));
    return result;
  }

  private void deny(Predicate<Request> chosen) {
    proxy.answer(request -> chosen.test(request) ? Reply.DENIED : request.forward());
  }

  private void assertStored(Player alice, Player bob) {
    try (Escrow escrow = Escrow.on(DynamoDbStorage.create(Server.CLIENT, table)).build()) {
      ProfileStore<Player> players = Player.storeOn(escrow);
      assertThat(players.load("alice").join().get()).isEqualTo(alice);
      assertThat(players.load("bob").join().get()).isEqualTo(bob);
    }
  }
}
