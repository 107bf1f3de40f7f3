package dev.escrow.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.escrow.Profile;
import dev.escrow.admin.Overwrite;
import dev.escrow.admin.ProfileStatus;
import dev.escrow.operations.World.Gift;
import dev.escrow.operations.World.Player;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A player claims her mail between an operator's reads of her profile and of her inbox. */
class ClaimBetweenReadsTest {
  private final World world = new World();

  @BeforeEach
  void mailACup() {
    world.game.save("alice", it -> it);
    world.game.players().send("alice", "prize", new Gift("cup")).join();
  }

  @ParameterizedTest(name = "the inbox is read late: {0}")
  @ValueSource(booleans = {false, true})
  void anExportHasTheItemOnce(boolean inboxIsLate) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();

    whileSheClaims(inboxIsLate, () -> world.admin.export(World.id("alice"), file));

    JsonNode alice = new ObjectMapper().readTree(file.toByteArray()).at("/profiles/0");
    assertThat(alice.get("data") + " " + alice.get("inbox")).containsOnlyOnce("cup");
  }

  @ParameterizedTest(name = "the inbox is read late: {0}")
  @ValueSource(booleans = {false, true})
  void showHasTheItemOnce(boolean inboxIsLate) {
    assertOneCup(whileSheClaims(inboxIsLate, () -> world.admin.show(World.id("alice"))).get());
  }

  @ParameterizedTest(name = "the inbox is read late: {0}")
  @ValueSource(booleans = {false, true})
  void anOverwriteLeavesTheItemOnce(boolean inboxIsLate) {
    byte[] file = world.export("alice").getBytes(UTF_8);
    world.game.players().shared("alice").updateAndSave(it -> it.plus(1)).join();

    whileSheClaims(
        inboxIsLate,
        () ->
            world.admin.importFrom(
                () -> new ByteArrayInputStream(file), Overwrite.UPDATES, it -> {}));

    assertOneCup(world.admin.show(World.id("alice")).join().orElseThrow());
  }

  private <R> R whileSheClaims(boolean inboxIsLate, Supplier<CompletableFuture<R>> command) {
    Injection late =
        world
            .operator
            .machine()
            .storage()
            .every(Step.READ)
            .where(call -> call.isInbox() == inboxIsLate)
            .inject(Fault.HOLD);
    CompletableFuture<R> result = command.get();
    world.reach(late);
    Profile<Player> alice = world.game.load("alice");
    world.pass(Duration.ofMillis(200));
    assertThat(alice.get().items()).containsExactly("cup");
    alice.release().join();
    late.lift();
    return result.join();
  }

  private static void assertOneCup(ProfileStatus alice) {
    assertThat(alice.json() + " " + alice.mail()).containsOnlyOnce("cup");
  }
}
