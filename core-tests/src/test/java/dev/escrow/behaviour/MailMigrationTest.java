package dev.escrow.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.MailRefusal;
import dev.escrow.Profile;
import dev.escrow.StoreBuilder;
import dev.escrow.error.IncompatibleDataException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Mail that waits while the game's data changes its shape. */
class MailMigrationTest extends World {
  private static void toCents(ObjectNode json) {
    json.put("coins", json.required("coins").asLong() * 100);
  }

  record Sword(String name) {}

  record Armoury(List<Sword> swords) {}

  record GradedSword(String name, int grade) {}

  record GradedArmoury(List<GradedSword> swords) {}

  private static void inCents(StoreBuilder<Player> store) {
    Game.acceptPayments(store);
    store
        .template(Player.of(10_000))
        .migration("cents", MailMigrationTest::toCents, MailMigrationTest::toCents);
  }

  @Test
  void coinsThatWaitInAnInboxBecomeCents() {
    assertCommits(start("old").players().send("bob", "gift", new Payment(40)));

    Profile<Player> bob = start("new", MailMigrationTest::inCents).load("bob");
    pass(2);

    assertThat(bob.get().coins()).isEqualTo(14_000);
  }

  @Test
  void centsFromANewerServerWaitUntilOneHoldsTheProfile() {
    List<MailRefusal> refusals = new ArrayList<>();
    Profile<Player> onOld =
        start("old", store -> Game.acceptPayments(store.onMailRefused(refusals::add))).load("bob");
    Game newer = start("new", MailMigrationTest::inCents);

    assertCommits(newer.players().send("bob", "gift", new Payment(4_000)));
    pass(10);
    assertThat(onOld.get().coins()).isEqualTo(100);
    assertThat(refusals)
        .singleElement()
        .extracting(MailRefusal::cause)
        .isInstanceOf(IncompatibleDataException.class);

    Profile<Player> onNew = newer.load("bob");
    pass(2);
    assertThat(onNew.get().coins()).isEqualTo(14_000);
  }

  @Test
  void eachMessageInOneInboxHasOnlyTheMigrationsThatItsSenderLacked() {
    Game older = start("old");
    Game newer = start("new", MailMigrationTest::inCents);
    assertCommits(older.players().send("bob", "first", new Payment(1)));
    assertCommits(newer.players().send("bob", "second", new Payment(20)));
    assertCommits(older.players().send("bob", "third", new Payment(3)));

    Profile<Player> bob = newer.load("bob");
    pass(2);

    assertThat(bob.get().coins()).isEqualTo(10_420);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anItemInTheMailGainsTheFieldThatAMigrationAdds(boolean compatible) {
    assertCommits(
        cluster
            .start("old")
            .escrow()
            .store("armouries", Armoury.class)
            .template(new Armoury(List.of()))
            .mail(Sword.class, (armoury, sword) -> new Armoury(List.of(sword)))
            .build()
            .send("bob", "gift", new Sword("Edge")));
    Consumer<ObjectNode> grade = sword -> sword.put("grade", 3);
    Consumer<ObjectNode> gradeAll =
        json -> json.get("swords").forEach(it -> grade.accept((ObjectNode) it));
    StoreBuilder<GradedArmoury> store =
        cluster
            .start("new")
            .escrow()
            .store("armouries", GradedArmoury.class)
            .template(new GradedArmoury(List.of()))
            .mail(GradedSword.class, (armoury, sword) -> new GradedArmoury(List.of(sword)));
    store =
        compatible
            ? store.compatibleMigration("grades", gradeAll, grade)
            : store.migration("grades", gradeAll, grade);

    Profile<GradedArmoury> bob = store.build().load("bob").join();
    pass(2);

    assertThat(bob.get().swords()).containsExactly(new GradedSword("Edge", 3));
  }

  @Test
  void aMessageThatIsABareNumberIsMigratedAsTheValueOfAnObject() {
    assertCommits(
        start("old", store -> store.mail(Long.class, Player::plus))
            .players()
            .send("bob", "gift", 40L));

    Profile<Player> bob =
        start(
                "new",
                store ->
                    store
                        .mail(Long.class, Player::plus)
                        .migration(
                            "cents",
                            MailMigrationTest::toCents,
                            json -> json.put("value", json.get("value").asLong() * 100)))
            .load("bob");
    pass(2);

    assertThat(bob.get().coins()).isEqualTo(4_100);
  }

  @Test
  void aBareNumberThatOneMigrationMakesAnObjectIsAnObjectToTheNext() {
    assertCommits(
        start("old", store -> store.mail(Long.class, Player::plus))
            .players()
            .send("bob", "gift", 40L));
    Consumer<ObjectNode> toPayment =
        json -> json.set("value", json.objectNode().set("coins", json.get("value")));

    Profile<Player> bob =
        start("new", store -> inCents(store.migration("payments", json -> {}, toPayment)))
            .load("bob");
    pass(2);

    assertThat(bob.get().coins()).isEqualTo(14_000);
  }

  @Test
  void aStoreWithMailRefusesAPlainMigrationThatForgetsIt() {
    assertThatThrownBy(
            () ->
                start(
                    "new",
                    store ->
                        Game.acceptPayments(store.migration("cents", MailMigrationTest::toCents))))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("\"cents\"", "messageChange");
  }

  @Test
  void aMessageFunctionThatThrowsLeavesTheMessageForAMendedServer() {
    assertCommits(start("old").players().send("bob", "gift", new Payment(40)));
    start(
            "broken",
            store ->
                Game.acceptPayments(
                    store
                        .template(Player.of(10_000))
                        .migration(
                            "cents", MailMigrationTest::toCents, json -> json.required("typo"))))
        .load("bob");
    pass(2);

    Profile<Player> bob = start("mended", MailMigrationTest::inCents).load("bob");
    pass(2);

    assertThat(bob.get().coins()).isEqualTo(14_000);
  }
}
