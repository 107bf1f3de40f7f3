package dev.escrow.benchmarks.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.escrow.Escrow;
import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.ProfileStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** One way to lay a player's belongings out. Stateless; methods may change a mutable argument. */
public abstract class Shape<T> {
  public static final int KB = 1024;

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int PRICE = 30;
  private static final int LARGEST_ENTRY = 250;

  /** Both sides of a trade. */
  public record Pair<T>(T seller, T buyer) {}

  private final String name;
  private final Class<T> type;

  Shape(String name, Class<T> type) {
    this.name = name;
    this.type = type;
  }

  public static List<Shape<?>> all() {
    return List.of(new ItemList(), new Stacks(), new Chests(), new Blobs(), new Beans());
  }

  public static Shape<?> named(String name) {
    return all().stream().filter(shape -> shape.name.equals(name)).findFirst().orElseThrow();
  }

  public final String name() {
    return name;
  }

  public final Class<T> type() {
    return type;
  }

  /** A profile whose JSON is this many bytes, or up to about one entry more. */
  public final T ofSize(int bytes, long seed) {
    for (long count = bytes / LARGEST_ENTRY; ; ) {
      T profile = create((int) count, new Random(seed));
      int size = encode(profile).length;
      if (size >= bytes) {
        return profile;
      }
      // Nine tenths of the estimated way, so as not to overshoot.
      count += Math.max(1, count * (bytes - size) / size * 9 / 10);
    }
  }

  public final ProfileStore<T> storeOn(Escrow escrow) {
    return escrow.store("players", type).template(create(0, new Random(0))).build();
  }

  /** Moves one random entry from seller to buyer, and coins the other way. */
  public final Pair<T> trade(T seller, T buyer, Random random) {
    Pair<T> moved = move(seller, buyer, random);
    return new Pair<>(earn(moved.seller, PRICE), earn(moved.buyer, -PRICE));
  }

  /** The same trade, through Escrow. Fails unless it commits. */
  public final CompletableFuture<Void> trade(
      Escrow escrow, Participant<T> seller, Participant<T> buyer, Random random) {
    return escrow
        .atomic(seller, buyer)
        .id(new UUID(random.nextLong(), random.nextLong()).toString())
        .run(
            tx -> {
              Pair<T> after = trade(tx.get(seller), tx.get(buyer), random);
              tx.set(seller, after.seller);
              tx.set(buyer, after.buyer);
            })
        .thenAccept(Shape::requireCommitted);
  }

  public static void requireCommitted(Outcome outcome) {
    if (!(outcome instanceof Outcome.Committed)) {
      throw new IllegalStateException("a transaction did not commit: " + outcome);
    }
  }

  /** A small change: some coins, and one random entry. */
  public final T play(T profile, Random random) {
    return earn(wear(profile, random), random.nextInt(100));
  }

  /** Plain Jackson, as a peer would store it. */
  public final byte[] encode(T profile) {
    return json(profile);
  }

  public final Contents contents(T profile) {
    List<String> entries = entries(profile).map(entry -> new String(json(entry), UTF_8)).toList();
    return new Contents(json(profile), coins(profile), entries);
  }

  private static byte[] json(Object value) {
    try {
      return JSON.writeValueAsBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Encodes and decodes. */
  public final T copy(T profile) {
    try {
      return JSON.readValue(encode(profile), type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Changes one number, and nothing else. */
  public abstract T earn(T profile, long coins);

  abstract T create(int entries, Random random);

  abstract Pair<T> move(T seller, T buyer, Random random);

  abstract T wear(T profile, Random random);

  abstract long coins(T profile);

  abstract Stream<?> entries(T profile);

  /** Whether the player sees the entries in the order in which they are kept. */
  boolean hasOrder() {
    return true;
  }

  /** Sorts the entries. Consecutive rules give unrelated orders. */
  abstract T sorted(T profile, int rule);
}
