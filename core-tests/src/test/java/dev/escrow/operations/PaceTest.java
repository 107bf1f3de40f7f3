package dev.escrow.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.admin.Admin;
import dev.escrow.admin.AdminBuilder;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import dev.escrow.testing.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PaceTest {
  private static final int ITEMS = 4_000;

  private final World world = new World();

  @ParameterizedTest
  @ValueSource(ints = {AdminBuilder.DEFAULT_SCAN_RATE, 40})
  void aScanKeepsToItsRateInEverySecond(int rate) {
    Map<String, Value> oneUnit = Map.of("text", new Value.Text("x".repeat(4_050)));
    for (int n = 0; n < ITEMS; n++) {
      world
          .cluster
          .table()
          .write(new Item(new Key("" + n, "s"), new Version(1, 1), oneUnit), Condition.ABSENT);
    }
    TestServer machine = world.operator.machine();
    Map<Long, Long> scannedBySecond = new TreeMap<>();
    AdminBuilder builder =
        Admin.on(machine.storage())
            .scheduler(machine.scheduler())
            .onProgress(
                items -> scannedBySecond.put(world.cluster.time().now().getEpochSecond(), items));

    (rate == AdminBuilder.DEFAULT_SCAN_RATE ? builder : builder.scanRate(rate))
        .build()
        .check(it -> {})
        .join();

    assertThat(scannedBySecond.size()).isBetween(ITEMS / rate, ITEMS / rate + 2);
    long before = 0;
    for (long scanned : scannedBySecond.values()) {
      assertThat(scanned - before).isLessThanOrEqualTo(rate * 13L / 10);
      before = scanned;
    }
    assertThat(before).isEqualTo(ITEMS);
  }

  @Test
  void theRequestsThatFollowFromAScanArePacedWithIt() {
    IntStream.range(0, 200).forEach(n -> world.game.save("player-" + n, it -> it));
    TestServer machine = world.operator.machine();
    Admin admin = Admin.on(machine.storage()).scheduler(machine.scheduler()).scanRate(40).build();
    Instant start = world.cluster.time().now();

    World.written(out -> admin.exportStore("players", out));

    assertThat(Duration.between(start, world.cluster.time().now()).toSeconds()).isBetween(10L, 12L);
  }
}
