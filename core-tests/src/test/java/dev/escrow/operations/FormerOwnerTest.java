package dev.escrow.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Changes;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a profile did for one owner stays that person's, whoever has the profile or its key now. */
class FormerOwnerTest {
  private final World world = new World();
  private final World.Game game = world.game;

  private String exportOf(String owner) {
    return World.written(out -> world.admin.exportOwner(owner, out));
  }

  private void receive(String key, String item) {
    world.mail(key, "letter-" + item.length(), item);
    game.players().shared(key).claimMail().join();
    world.pass(Duration.ofSeconds(1));
  }

  private void delete(String key) {
    var profile = game.players().shared(key);
    assertThat(
            game.server().escrow().atomic(profile).run(tx -> tx.delete(profile)).join().applied())
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void herMailIsNotInTheNextOwnersExportAndGoesWithHerErasure(boolean deleted) {
    game.save("knight", it -> it, "seller");
    receive("knight", "secret");
    if (deleted) {
      delete("knight");
    }
    game.save("knight", it -> it.without("secret"), "heir");
    receive("knight", "welcome");
    assertThat(exportOf("heir")).contains("welcome").doesNotContain("secret");

    world.admin.eraseOwner("seller").join();

    assertThat(world.export("knight")).contains("welcome").doesNotContain("secret");
    assertThat(
            world.admin.inboxHistory(World.id("knight"), 1, null).join().entries().get(0).parties())
        .allMatch(party -> party.changes().status() == Changes.Status.KEPT);
    assertThat(world.admin.eraseOwner("seller").join().foundNothing()).isTrue();
    assertThat(world.check()).isEmpty();
  }

  @Test
  void mailFromBeforeSheSharedHerProfileForAWhileIsStillHers() {
    game.save("knight", it -> it, "ann");
    receive("knight", "cup");
    game.save("knight", it -> it, "ann", "friend");
    game.sell("sale", "knight", "bob");
    game.save("knight", it -> it, "ann");

    assertThat(exportOf("ann")).contains("letter-3");
  }

  @Test
  void herErasureDoesNotShowHerTradesToTheHeir() {
    game.save("knight", it -> it, "seller");
    game.sell("private", "knight", "bob");
    game.save("knight", it -> it, "heir");

    world.admin.eraseOwner("seller").join();

    assertThat(exportOf("heir")).doesNotContain("private", "bob");
  }

  @Test
  void aDeletedGuildsMailIsNoMembersOwn() {
    game.save("guild", it -> it, "member", "another");
    receive("guild", "secret");
    delete("guild");
    world.mail("guild", "late", "cup");

    assertThat(exportOf("member")).doesNotContain("secret");
  }
}
