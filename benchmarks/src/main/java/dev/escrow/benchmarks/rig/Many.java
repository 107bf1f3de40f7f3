package dev.escrow.benchmarks.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Does many things, and waits for all of them. */
public final class Many {
  private Many() {}

  /** Starts every call before it waits for any. */
  public static <R> List<R> atOnce(int count, IntFunction<CompletableFuture<R>> call) {
    List<CompletableFuture<R>> calls = IntStream.range(0, count).mapToObj(call).toList();
    return calls.stream().map(CompletableFuture::join).toList();
  }

  public static void inTurn(int count, Runnable work) {
    for (int i = 0; i < count; i++) {
      work.run();
    }
  }

  public static double median(List<Double> figures) {
    return figures.stream().sorted().toList().get(figures.size() / 2);
  }

  /** Loads profiles by number, and gives each a value that is not yet saved. */
  public static <T> List<Profile<T>> players(
      ProfileStore<T> store, int count, IntFunction<T> value) {
    List<Profile<T>> players = atOnce(count, i -> store.load(key(i)));
    atOnce(count, i -> players.get(i).update(template -> value.apply(i)));
    return players;
  }

  /** A player's key: a UUID, as most platforms give. */
  public static String key(int number) {
    return UUID.nameUUIDFromBytes(Integer.toString(number).getBytes(UTF_8)).toString();
  }
}
