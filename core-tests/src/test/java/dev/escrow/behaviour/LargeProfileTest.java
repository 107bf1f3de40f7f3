package dev.escrow.behaviour;

import static dev.escrow.AbortReason.INCOMPATIBLE_DATA;
import static dev.escrow.testing.Step.DELETE_CHUNK;
import static dev.escrow.testing.Step.READ;
import static dev.escrow.testing.Step.SAVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Codec;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.error.CorruptDataException;
import dev.escrow.error.StorageFailedException;
import dev.escrow.error.TooLargeException;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Value;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Profiles in snapshot chunks, and stored bytes that are damaged. */
class LargeProfileTest extends World {
  private static final int LIMIT = 4 * 1024 * 1024;
  private final Game a = start("a");

  record Blob(ByteBuffer bytes) {
    static Blob random(long seed, int size) {
      byte[] bytes = new byte[size];
      new SplittableRandom(seed).nextBytes(bytes);
      return new Blob(ByteBuffer.wrap(bytes));
    }
  }

  private static ProfileStore<Blob> blobs(Game game) {
    Codec<Blob> raw =
        new Codec<>() {
          @Override
          @SuppressWarnings("ByteBufferBackingArray") // Every buffer here wraps a whole array.
          public byte[] encode(Blob blob) {
            return blob.bytes().array().clone();
          }

          @Override
          public Blob decode(byte[] bytes) {
            return new Blob(ByteBuffer.wrap(bytes.clone()));
          }
        };
    return game.escrow().store("blobs", Blob.class).template(Blob.random(0, 1)).codec(raw).build();
  }

  @Test
  void randomDataJustUnderTheLimitTradesAndReloads() {
    ProfileStore<Blob> blobs = blobs(a);
    Profile<Blob> left = blobs.load("left").join();
    Profile<Blob> right = blobs.load("right").join();
    left.update(b -> Blob.random(1, LIMIT - 1)).join();
    right.update(b -> Blob.random(2, LIMIT)).join();
    assertCommits(
        a.escrow()
            .atomic(left, right)
            .run(
                tx -> {
                  Blob kept = tx.get(left);
                  tx.set(left, tx.get(right));
                  tx.set(right, kept);
                }));
    left.release().join();
    a.server().kill();

    ProfileStore<Blob> elsewhere = blobs(start("b"));
    assertThat(elsewhere.load("left").join().get()).isEqualTo(Blob.random(2, LIMIT));
    assertThat(elsewhere.load("right").join().get()).isEqualTo(Blob.random(1, LIMIT - 1));
  }

  @Test
  void oneByteOverTheLimitIsRefusedWithBothSizes() {
    Profile<Blob> blob = blobs(a).load("left").join();
    TooLargeException refusal =
        assertFails(blob.update(b -> Blob.random(1, LIMIT + 1)), TooLargeException.class);
    assertThat(List.of(refusal.size(), refusal.limit())).containsExactly(LIMIT + 1L, (long) LIMIT);
    assertThat(blob.get()).isEqualTo(Blob.random(0, 1));
  }

  @Test
  void aProfileThatGrowsAndShrinksLeavesNoChunks() {
    Profile<Player> alice = a.load("alice");
    for (int i = 0; i < 60; i++) {
      String item = Player.noise(i, 500);
      alice.update(p -> p.with(item));
      alice.save().join();
      assertThat(stored("alice")).isEqualTo(alice.get());
    }
    pass(1);
    assertThat(items("chunk#")).isNotEmpty();
    alice.update(p -> Player.NEW);
    alice.release().join();
    pass(1);
    assertThat(items("chunk#")).isEmpty();
  }

  @Test
  void aSaveThatLandsLateNeverNamesADeletedChunk() {
    Profile<Player> alice = a.load("alice");
    alice.update(p -> Player.of(1, Player.noise(1, 100_000)));
    Injection hold = a.storage().every(SAVE).inject(Fault.HOLD);
    assertFails(alice.save(), StorageFailedException.class);
    pass(60);
    a.server().kill();
    hold.lift();
    pass(1);
    assertThat(start("b").load("alice").get()).isEqualTo(alice.get());
  }

  @Test
  void aSlowSweepNeverDeletesALaterSessionsChunks() {
    given("alice", Player.of(1, Player.noise(1, 100_000)));
    Injection slow = a.storage().every(DELETE_CHUNK).inject(Fault.HOLD);
    a.shared("alice").updateAndSave(p -> Player.of(2, Player.noise(2, 100_000)));
    time.await(slow.firstHit());
    given("alice", Player.of(1, Player.noise(1, 100_000)));
    slow.lift();
    pass(1);
    assertThat(stored("alice")).isEqualTo(Player.of(1, Player.noise(1, 100_000)));
    assertNoGarbage();
  }

  @Test
  void aListingThatMissesAReplacedChunkIsReadAgain() {
    given("alice", Player.of(1, Player.noise(1, 100_000)));
    Item chunk = items("chunk#").get(0);
    cluster.table().delete(chunk.key(), chunk.version()).join();
    Injection torn = a.storage().next(READ).inject(Fault.HOLD_REPLY);
    var view = a.players().view("alice");
    pass(1);
    cluster.table().write(chunk, Condition.ABSENT).join();
    given("alice", Player.of(2, Player.noise(2, 100_000)));
    torn.lift();
    assertThat(view.join().orElseThrow().value().coins()).isEqualTo(2);
  }

  @Test
  void aMissingChunkIsReportedAndTheRestIsKept() {
    given("alice", Player.of(1, Player.noise(1, 900_000)));
    Item chunk = items("chunk#").get(1);
    cluster.table().delete(chunk.key(), chunk.version()).join();
    assertCorruptUntil(() -> cluster.table().write(chunk, Condition.ABSENT).join());
  }

  @Test
  void aFlippedBitInAChunkIsReported() {
    given("alice", Player.of(1, Player.noise(1, 50_000)));
    Item chunk = items("chunk#").get(0);
    chunk
        .fields()
        .forEach(
            (name, value) -> {
              if (value instanceof Value.Bytes bytes) {
                byte[] damaged = bytes.array().clone();
                damaged[damaged.length / 2] ^= 1;
                overwrite(chunk, name, new Value.Bytes(damaged));
              }
            });
    assertCorruptUntil(() -> cluster.table().write(chunk, Condition.exactly(chunk.version())));
  }

  @Test
  void aDamagedHeadIsReported() {
    given("alice", Player.of(1));
    Value data = head("alice").fields().get("data");
    overwrite(head("alice"), "data", new Value.Text("edited by hand"));
    assertCorruptUntil(() -> overwrite(head("alice"), "data", data));
  }

  private void assertCorruptUntil(Runnable restore) {
    assertThat(assertFails(a.players().load("alice"), CorruptDataException.class))
        .hasMessageContaining("alice");
    assertFails(a.players().view("alice"), CorruptDataException.class);
    assertFails(a.shared("alice").updateAndSave(p -> p.plus(1)), CorruptDataException.class);
    assertAborts(a.pay(a.shared("bob"), a.shared("alice")), INCOMPATIBLE_DATA);
    pass(1);
    assertNoLocks();
    restore.run();
    assertThat(a.load("alice").get().coins()).isOne();
  }
}
