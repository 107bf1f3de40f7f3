package dev.escrow.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.examples.Main;
import dev.escrow.examples.Run;
import dev.escrow.examples.audit.World;
import dev.escrow.examples.backend.Backend;
import dev.escrow.examples.backend.GameServer;
import dev.escrow.examples.game.Goods;
import dev.escrow.storage.InMemoryStorage;
import dev.escrow.storage.Item;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Storage;
import dev.escrow.storage.Value;
import dev.escrow.testing.dynamodb.LocalDynamoDb;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** These mostly wait for takeovers, so they run side by side. */
@Execution(ExecutionMode.CONCURRENT)
@Timeout(180)
class DemoIT {
  private static final String PASSED = "Audit passed";

  @Test
  void playsOnAnEndpointAndLeavesItsTableAsItWas() {
    try (LocalDynamoDb server = LocalDynamoDb.dynalite();
        Backend table = Backend.dynamoDb(Backend.localClient(server.endpoint()), "live", true)) {
      try (GameServer live = GameServer.start("live", table.storage())) {
        new World(Map.of("alice", Goods.of(7))).populate(live.game());
      }
      List<Item> before = table.storage().scan("", "", null).join().items();
      String endpoint = "--endpoint=" + server.endpoint();

      Run run = Run.of("demo", endpoint, "--table=live");

      assertThat(run.output())
          .contains(
              "-> 130 coins, potion",
              "(inbox: 35 coins)",
              "500 swords, 500 of them different",
              PASSED);
      assertThat(run.exit()).isZero();
      assertThat(table.storage().scan("", "", null).join().items()).isNotEmpty().isEqualTo(before);

      Run missing = Run.of("demo", endpoint, "--table=missing");
      assertThat(missing.exit()).isOne();
      assertThat(missing.output()).startsWith("demo failed: ").contains("missing").hasLineCount(1);
    }
  }

  @Test
  void playsOnJdbc() {
    Run run = Run.of("demo", "--jdbc=jdbc:h2:mem:demo");

    assertThat(run.output()).contains("on a JDBC database", PASSED);
    assertThat(run.exit()).isZero();
  }

  @Test
  void withoutNodeSaysSoAndPlaysInMemory(@TempDir Path empty) throws Exception {
    ProcessBuilder command =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Descrow.cache=" + empty,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "demo")
            .redirectErrorStream(true);
    command.environment().put("PATH", empty.toString());
    Process demo = command.start();

    assertThat(new String(demo.getInputStream().readAllBytes(), UTF_8))
        .contains("Node.js was not found", "running in memory", PASSED);
    assertThat(demo.waitFor()).isZero();
  }

  @Test
  void failsOnStorageThatLiesToRecovery() {
    AtomicBoolean lied = new AtomicBoolean();
    Storage table = new InMemoryStorage();
    Storage liar =
        (Storage)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Storage.class},
                (proxy, method, args) ->
                    args != null
                            && args[0] instanceof Proposal ruling
                            && ruling.entry() == null
                            && !lied.getAndSet(true)
                        ? completedFuture(asIfCommitted(ruling))
                        : method.invoke(table, args));
    StringWriter output = new StringWriter();

    assertThat(DemoCommand.play(liar, new PrintWriter(output))).isOne();
    assertThat(output.toString())
        .contains("745 coins, not 720", "\"ring\" is lost", "Audit FAILED");
  }

  private static Item asIfCommitted(Proposal ruling) {
    Value entry =
        new Value.Fields(
            Map.of("time", new Value.Whole(0), "members", new Value.Values(List.of())));
    return new Proposal(ruling.key(), ruling.attempt(), entry, 1, ruling.format(), 0).applyTo(null);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"--memory --jdbc=jdbc:h2:mem:x", "--create-table", "--endpoint=localhost:1"})
  void refusesOptionsThatMakeNoSense(String options) {
    assertThat(Run.of(("demo " + options).split(" ")).exit()).isEqualTo(2);
  }
}
