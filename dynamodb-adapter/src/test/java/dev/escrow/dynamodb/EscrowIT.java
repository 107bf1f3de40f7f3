package dev.escrow.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Codec;
import dev.escrow.Escrow;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.SharedProfile;
import dev.escrow.Timings;
import dev.escrow.dynamodb.Proxy.Reply;
import dev.escrow.dynamodb.Proxy.Request;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EscrowIT extends ProxiedTest {
  @Test
  void aSaleAppliesOnceAndOutlivesItsServer() {
    try (Escrow escrow = Escrow.on(storage).build()) {
      ProfileStore<Player> players = Player.storeOn(escrow);
      Profile<Player> seller = players.load("alice").join();
      Profile<Player> buyer = players.load("bob").join();
      seller.update(p -> p.with("sword")).join();

      assertThat(sell(escrow, seller, buyer)).isInstanceOf(Outcome.Committed.class);
      assertThat(sell(escrow, seller, buyer)).isInstanceOf(Outcome.Duplicate.class);

      assertThat(buyer.get()).isEqualTo(new Player(70, List.of("sword")));
      buyer.save().join();
      seller.release().join();
      SharedProfile<Player> offline = players.shared("alice");
      offline.updateAndSave(p -> p.plus(5)).join();
    }

    try (Escrow escrow = Escrow.on(storage).build()) {
      ProfileStore<Player> players = Player.storeOn(escrow);
      assertThat(players.load("alice").join().get()).isEqualTo(new Player(135, List.of()));
      assertThat(players.load("bob").join().get()).isEqualTo(new Player(70, List.of("sword")));
    }
  }

  @Test
  void everyReadIsStronglyConsistent() {
    try (Escrow first = Escrow.on(storage).build();
        Escrow second = Escrow.on(storage).build()) {
      ProfileStore<Player> here = Player.storeOn(first);
      ProfileStore<Player> there = Player.storeOn(second);
      Profile<Player> seller = here.load("alice").join();
      seller.update(p -> p.with("sword")).join();
      sell(first, seller, here.load("bob").join());

      assertThat(there.view("bob").join()).isPresent();
      assertThat(second.outcome("offer-17").join()).isPresent();
      assertThat(there.load("bob").join().get().items()).containsExactly("sword");
      there.keys().join();
    }

    var reads = Set.of("GetItem", "Query", "Scan");
    assertThat(proxy.actions())
        .containsAll(reads)
        .filteredOn(action -> !reads.contains(action))
        .isSubsetOf("DescribeTable", "PutItem", "UpdateItem", "DeleteItem");
    assertThat(proxy.requests())
        .filteredOn(request -> reads.contains(request.action()))
        .allMatch(request -> request.body().path("ConsistentRead").asBoolean());
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 10})
  void aTradeIsOneWriteForEachProfileAtOnceAndThenOneUpdate(int parties) {
    try (Escrow escrow = Escrow.on(storage).build()) {
      List<Profile<Player>> profiles = load(Player.storeOn(escrow), parties);
      // No write is answered until all have arrived, so together they are one round trip.
      var prepares = new CountDownLatch(parties);
      proxy.answer(
          request -> {
            if (request.writesHead()) {
              prepares.countDown();
              prepares.await();
            }
            return request.forward();
          });

      Outcome outcome =
          escrow
              .atomic(profiles)
              .id("gift")
              .run(tx -> profiles.forEach(profile -> tx.update(profile, p -> p.plus(1))))
              .join();

      assertThat(outcome).isInstanceOf(Outcome.Committed.class);
      List<Request> sent = proxy.requests().stream().filter(it -> !it.isPresence()).toList();
      assertThat(sent).hasSize(parties + 1);
      assertThat(sent.subList(0, parties)).allMatch(Request::writesHead);
      assertThat(sent.get(parties).action()).isEqualTo("UpdateItem");
      assertThat(sent).allMatch(request -> request.body().has("ConditionExpression"));
    }
  }

  @Test
  void twoLargestProfilesOfRandomBytesTradeAndReload() {
    byte[] gold = new byte[4 << 20];
    byte[] gems = new byte[4 << 20];
    new Random(1).nextBytes(gold);
    new Random(2).nextBytes(gems);
    storage = DynamoDbStorage.create(Server.CLIENT, table);

    try (Escrow escrow = Escrow.on(storage).build()) {
      ProfileStore<byte[]> vaults = vaultsOn(escrow);
      Profile<byte[]> alice = vaults.load("alice").join();
      Profile<byte[]> bob = vaults.load("bob").join();
      alice.update(empty -> gold).join();
      bob.update(empty -> gems).join();

      Outcome swap =
          escrow
              .atomic(alice, bob)
              .run(
                  tx -> {
                    byte[] hers = tx.get(alice);
                    tx.set(alice, tx.get(bob));
                    tx.set(bob, hers);
                  })
              .join();
      assertThat(swap).isInstanceOf(Outcome.Committed.class);
    }

    try (Escrow escrow = Escrow.on(storage).build()) {
      ProfileStore<byte[]> vaults = vaultsOn(escrow);
      assertThat(Arrays.mismatch(vaults.load("alice").join().get(), gems)).isEqualTo(-1);
      assertThat(Arrays.mismatch(vaults.load("bob").join().get(), gold)).isEqualTo(-1);
    }
  }

  @Test
  void beatsGoOnWhileThousandsOfSavesHangAndTimeOut() throws InterruptedException {
    Timings timings =
        Timings.defaults()
            .withPresence(Duration.ofMillis(500), Duration.ofSeconds(6))
            .withRequestTimeout(Duration.ofSeconds(3));
    try (Escrow escrow = Escrow.on(storage).timings(timings).build()) {
      List<Profile<Player>> profiles = load(Player.storeOn(escrow), 2000);
      var hanging = new Semaphore(0);
      var beats = new Semaphore(0);
      var recovery = new CountDownLatch(1);
      proxy.answer(
          request -> {
            if (request.writesHead()) {
              hanging.release();
              recovery.await();
            }
            Reply reply = request.forward();
            if (request.isPresence()
                && request.action().equals("PutItem")
                && reply.status() == 200) {
              beats.release();
            }
            return reply;
          });
      profiles.forEach(profile -> profile.update(p -> p.plus(1)).join());
      var saves = profiles.stream().map(Profile::save).toList();

      // More than the pool's 50 connections: the first saves have timed out and given theirs up.
      hanging.acquire(80);
      beats.drainPermits();
      beats.acquire(3);

      assertThat(saves).noneMatch(CompletableFuture::isDone);
      recovery.countDown();
      saves.forEach(CompletableFuture::join);
      assertThat(profiles).allMatch(profile -> profile.state() == Profile.State.ACTIVE);
    }
  }

  static Outcome sell(Escrow escrow, Profile<Player> seller, Profile<Player> buyer) {
    return escrow
        .atomic(seller, buyer)
        .id("offer-17")
        .run(
            tx -> {
              if (!tx.get(seller).items().contains("sword")) {
                tx.abort("sold");
              }
              tx.set(seller, tx.get(seller).without("sword").plus(30));
              tx.update(buyer, b -> b.with("sword").plus(-30));
            })
        .join();
  }

  private static List<Profile<Player>> load(ProfileStore<Player> players, int count) {
    var loads = IntStream.range(0, count).mapToObj(i -> players.load("player" + i)).toList();
    return loads.stream().map(CompletableFuture::join).toList();
  }

  private static ProfileStore<byte[]> vaultsOn(Escrow escrow) {
    Codec<byte[]> raw =
        new Codec<>() {
          @Override
          public byte[] encode(byte[] value) {
            return value.clone();
          }

          @Override
          public byte[] decode(byte[] bytes) {
            return bytes.clone();
          }
        };
    return escrow.store("vaults", byte[].class).codec(raw).template(new byte[1]).build();
  }
}
