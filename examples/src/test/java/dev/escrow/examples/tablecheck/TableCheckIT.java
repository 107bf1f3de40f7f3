package dev.escrow.examples.tablecheck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.escrow.dynamodb.DynamoDbStorage;
import dev.escrow.examples.Main;
import dev.escrow.examples.Run;
import dev.escrow.examples.backend.Backend;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Version;
import dev.escrow.testing.Fault;
import dev.escrow.testing.FaultyStorage;
import dev.escrow.testing.Step;
import dev.escrow.testing.dynamodb.LocalDynamoDb;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;

@Timeout(300)
@Execution(ExecutionMode.CONCURRENT)
class TableCheckIT {
  private static final LocalDynamoDb SERVER = LocalDynamoDb.dynalite();
  private static final DynamoDbAsyncClient CLIENT = Backend.localClient(SERVER.endpoint()).build();

  private final String table = "test-" + UUID.randomUUID();
  private final DynamoDbStorage storage = DynamoDbStorage.create(CLIENT, table);

  @BeforeEach
  void createTable() {
    storage.createTable().join();
  }

  @AfterAll
  static void stop() {
    CLIENT.close();
    SERVER.close();
  }

  @Test
  void everyCheckPassesOnAnEmptyTableAndLeavesItEmpty() {
    Run run = Run.of(command().toArray(String[]::new));

    assertThat(run.output())
        .contains("0 skipped, 0 failed", "dies after the commit", "write units");
    assertThat(run.exit()).isZero();
    assertThat(items()).isEmpty();
  }

  @Test
  void aFailingRunCleansUpAndNeitherScansNorChangesOtherData() {
    List<Item> others = writeOtherData();
    FaultyStorage faulty = FaultyStorage.wrap(storage);
    faulty.every(Step.DECIDE, Step.RULE_OUT).inject(Fault.DENY);
    var calls = faulty.record();
    StringWriter output = new StringWriter();

    assertThat(new TableCheck(faulty, new PrintWriter(output)).run()).isFalse();

    assertThat(output.toString()).contains("FAILED", "skipped  aScanTakesBoth", "is deleted");
    assertThat(calls).filteredOn(call -> call.step() == Step.SCAN).hasSize(1);
    assertThat(items()).containsExactlyInAnyOrderElementsOf(others);
  }

  @Test
  void aRunThatIsToldToStopCleansUp(@TempDir Path folder) throws Exception {
    List<Item> others = writeOtherData();
    Path log = folder.resolve("log");
    Process run = startUntilItWrites(log, others.size());

    run.toHandle().destroy();
    run.waitFor();

    assertThat(Files.readString(log)).contains("is deleted").doesNotContain(" passed, ");
    assertThat(items()).containsExactlyInAnyOrderElementsOf(others);
  }

  @Test
  void whatAKilledRunLeftIsDeletedByItsId() {
    List<Item> others = writeOtherData();
    UUID killed = UUID.randomUUID();
    new Scratch(storage, killed).newNamespace(false).write(item("p", "s"), Condition.ABSENT).join();

    Run run = Run.of(command("--clean-up", killed.toString()).toArray(String[]::new));

    assertThat(run.output()).contains("Deleted 1 items");
    assertThat(items()).containsExactlyInAnyOrderElementsOf(others);
  }

  @Test
  void thereIsNoDefaultTable() {
    Run run =
        Run.of("check-table", "--endpoint", SERVER.endpoint().toString(), "--region", "us-east-1");

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.output()).contains("--table");
  }

  private Process startUntilItWrites(Path log, int itemsBefore) throws IOException {
    List<String> java = new ArrayList<>();
    java.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    java.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
    java.addAll(List.of("-Descrow.endWithParent=true", Main.class.getName()));
    java.addAll(command());
    Process run =
        new ProcessBuilder(java).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    await().atMost(Duration.ofMinutes(3)).until(() -> items().size() > itemsBefore);
    return run;
  }

  /** A loopback endpoint makes the command sign with dummy credentials. */
  private List<String> command(String... more) {
    List<String> words = new ArrayList<>(List.of("check-table", "--table", table));
    words.addAll(List.of("--endpoint", SERVER.endpoint().toString(), "--region", SERVER.region()));
    words.addAll(List.of(more));
    return words;
  }

  /** Items at keys that the checks use, and one of another run. */
  private List<Item> writeOtherData() {
    List<Item> others =
        List.of(
            item("players#alice", "head"),
            item("profile#wallets#alice", "head"),
            item("p", "s1"),
            item("escrow-check#" + UUID.randomUUID() + "#0#p", "s"));
    others.forEach(item -> storage.write(item, Condition.ABSENT).join());
    return others;
  }

  private static Item item(String partition, String sort) {
    return new Item(new Key(partition, sort), new Version(1, 1), Map.of());
  }

  private List<Item> items() {
    return storage.scan("", "", null).join().items();
  }
}
