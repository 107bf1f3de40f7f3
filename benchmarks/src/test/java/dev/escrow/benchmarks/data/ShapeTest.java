package dev.escrow.benchmarks.data;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.benchmarks.rig.Many;
import dev.escrow.testing.TestCluster;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShapeTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 16, 128})
  void everyShapeHasTheSizeThatItIsReportedAt(int kilobytes) {
    int bytes = kilobytes * Shape.KB;
    for (Shape<?> shape : Shape.all()) {
      assertThat(sizeOf(shape, bytes)).as(shape.name()).isBetween(bytes, bytes + 300);
    }
  }

  @Test
  void everyShapeTradesThroughEscrowAsItDoesForAPeer() {
    Shape.all().forEach(ShapeTest::assertSameTrade);
  }

  @Test
  void theWorkloadsChangeWhatTheyAreReportedToChange() {
    Shape.all().forEach(ShapeTest::assertWorkloads);
  }

  private static <T> void assertWorkloads(Shape<T> shape) {
    T profile = shape.ofSize(64 * Shape.KB, 0);
    List<String> before = shape.contents(profile).entries();

    T played = Workload.SCATTERED.play(shape, profile, 0, new Random(1));

    List<String> after = shape.contents(played).entries();
    assertThat(after)
        .as(shape.name())
        .filteredOn(entry -> !before.contains(entry))
        .hasSizeBetween(17, 19);
    if (shape.hasOrder()) {
      assertThat(shape.contents(shape.sorted(played, 0)).entries())
          .isNotEqualTo(after)
          .containsExactlyInAnyOrderElementsOf(after);
    }
  }

  private static <T> int sizeOf(Shape<T> shape, int bytes) {
    return shape.encode(shape.ofSize(bytes, 0)).length;
  }

  private static <T> void assertSameTrade(Shape<T> shape) {
    IntFunction<T> player = i -> shape.ofSize(Shape.KB, i);
    Escrow escrow = TestCluster.withSeed(1).start("server").escrow();
    List<Profile<T>> pair = Many.players(shape.storeOn(escrow), 2, player);
    Random afterId = new Random(1);
    afterId.nextBytes(new byte[16]);

    shape.trade(escrow, pair.get(0), pair.get(1), new Random(1)).join();

    Shape.Pair<T> expected = shape.trade(player.apply(0), player.apply(1), afterId);
    assertThat(new Shape.Pair<>(pair.get(0).get(), pair.get(1).get()))
        .usingRecursiveComparison()
        .isEqualTo(expected);
  }
}
