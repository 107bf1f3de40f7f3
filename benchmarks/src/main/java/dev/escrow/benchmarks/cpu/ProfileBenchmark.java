package dev.escrow.benchmarks.cpu;

import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.benchmarks.data.Shape;
import dev.escrow.benchmarks.rig.Many;
import dev.escrow.benchmarks.rivals.EscrowMarket;
import dev.escrow.benchmarks.rivals.Market;
import dev.escrow.storage.InMemoryStorage;
import dev.escrow.testing.VirtualTime;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * Escrow's calls beside plain Jackson on the same profiles. The server runs on the benchmark's own
 * thread, over a table in memory, so all of its work is counted, snapshots included.
 */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class ProfileBenchmark {
  @Param("list")
  public String shape;

  @Param("128")
  public int kilobytes;

  private Fixture<?> fixture;

  @Setup
  public void start() {
    fixture = new Fixture<>(Shape.named(shape), kilobytes * Shape.KB);
  }

  @Benchmark
  public Object get() {
    return fixture.profile.get();
  }

  @Benchmark
  public Object update() {
    return fixture.update();
  }

  @Benchmark
  public byte[] encode() {
    return fixture.encode();
  }

  /** One profile; a trade has two. */
  @Benchmark
  public Object encodeAndDecode() {
    return fixture.copy();
  }

  @Benchmark
  public void trade() {
    fixture.market.trade();
  }

  private static final class Fixture<T> {
    final Shape<T> shape;
    final T value;
    final Profile<T> profile;
    final Market market;

    Fixture(Shape<T> shape, int bytes) {
      this.shape = shape;
      this.value = shape.ofSize(bytes, 0);
      this.profile = Many.players(shape.storeOn(server()), 1, i -> value).get(0);
      this.market = new EscrowMarket<>(server(), shape, bytes, 0);
    }

    private static Escrow server() {
      return Escrow.on(new InMemoryStorage()).scheduler(new VirtualTime()).build();
    }

    T update() {
      return profile.update(player -> shape.earn(player, 1)).join();
    }

    T copy() {
      return shape.copy(value);
    }

    byte[] encode() {
      return shape.encode(value);
    }
  }
}
