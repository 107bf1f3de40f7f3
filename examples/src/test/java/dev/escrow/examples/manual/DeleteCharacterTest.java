package dev.escrow.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.AbortReason;
import dev.escrow.Escrow;
import dev.escrow.Mailbox;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.SharedProfile;
import dev.escrow.testing.TestCluster;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DeleteCharacterTest {
  record Account(long coins, List<String> characters) {
    Account without(String character) {
      return new Account(coins, characters.stream().filter(it -> !it.equals(character)).toList());
    }

    Account plus(long amount) {
      return new Account(coins + amount, characters);
    }
  }

  private final Escrow escrow = TestCluster.withSeed(1).start("a").escrow();
  private final ProfileStore<Hero> heroes =
      escrow
          .store("heroes", Hero.class)
          .template(new Hero(100, 1))
          .mail(Long.class, Hero::plus)
          .build();
  private final Profile<Account> account =
      escrow
          .store("accounts", Account.class)
          .template(new Account(0, List.of("conan")))
          .build()
          .load("alice")
          .join();

  CompletableFuture<Outcome> deleteCharacter(Profile<Account> account, String key) {
    SharedProfile<Hero> hero = heroes.existing(key);
    Mailbox<Long> inbox = heroes.inbox(key, Long.class);
    return escrow
        .atomic(account, hero, inbox)
        .id("delete/" + key)
        .run(
            tx -> {
              if (!tx.get(account).characters().contains(key)) {
                tx.abort("That is not your character.");
              }
              long mailed = tx.take(inbox, any -> true).stream().mapToLong(coins -> coins).sum();
              long refund = tx.get(hero).coins() + mailed;
              tx.update(account, owner -> owner.without(key).plus(refund));
              tx.delete(hero);
            });
  }

  @BeforeEach
  void createTheCharacter() {
    heroes.shared("conan").updateAndSave(hero -> hero).join();
  }

  @Test
  void theCharacterGoesAndItsCoinsAndMailAreRefundedOnce() {
    heroes.send("conan", "gift", 7L).join();

    assertThat(deleteCharacter(account, "conan").join()).isInstanceOf(Outcome.Committed.class);
    assertThat(deleteCharacter(account, "conan").join()).isInstanceOf(Outcome.Duplicate.class);

    assertThat(account.get()).isEqualTo(new Account(107, List.of()));
    assertThat(heroes.view("conan").join()).isEmpty();
    assertAborted(heroes.existing("conan").send("late", 1L), AbortReason.NOT_FOUND);
  }

  @Test
  void aCharacterThatIsBeingPlayedStays() {
    Profile<Hero> playing = heroes.load("conan").join();
    assertAborted(deleteCharacter(account, "conan"), AbortReason.PROFILE_LOCKED);

    playing.release().join();
    assertThat(deleteCharacter(account, "conan").join()).isInstanceOf(Outcome.Committed.class);
  }

  @Test
  void anotherPlayersCharacterStays() {
    heroes.shared("xena").updateAndSave(hero -> hero).join();

    assertAborted(deleteCharacter(account, "xena"), AbortReason.DECLINED);
  }

  private static void assertAborted(CompletableFuture<Outcome> call, AbortReason reason) {
    assertThat(call.join())
        .isInstanceOfSatisfying(
            Outcome.Aborted.class, aborted -> assertThat(aborted.reason()).isEqualTo(reason));
  }
}
