package dev.escrow.behaviour;

import static dev.escrow.AbortReason.POLICY_RESTRICTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Policy;
import dev.escrow.Profile;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who may trade paid items. */
class PolicyTest extends World {
  private final Game a =
      startWith(
          "a",
          b ->
              b.policy(
                  owner ->
                      switch (owner) {
                        case "minor" -> Policy.Verdict.RESTRICTED;
                        case "stranger" -> Policy.Verdict.UNKNOWN;
                        case "broken" -> throw new IllegalStateException("policy service is down");
                        default -> Policy.Verdict.ALLOWED;
                      }));
  private final Profile<Player> alice = a.load("alice");

  @ParameterizedTest
  @ValueSource(strings = {"minor", "stranger", "broken"})
  void everyOwnerMustBeAllowed(String owner) {
    Profile<Player> family = a.players().load("family", Set.of("parent", owner)).join();
    AtomicBoolean ran = new AtomicBoolean();
    assertThat(
            assertAborts(
                    a.escrow().atomic(alice, family).run(tx -> ran.set(true)), POLICY_RESTRICTED)
                .profile())
        .contains(family.id());
    assertThat(ran).isFalse();
    assertCommits(a.pay(alice, a.load("bob")));
  }

  @Test
  void aSharedProfilesStoredOwnersCount() {
    a.shared("bank").withOwners(Set.of("minor")).updateAndSave(p -> p.plus(1)).join();
    assertAborts(a.pay(alice, a.shared("bank")), POLICY_RESTRICTED);
    assertCommits(a.pay(alice, a.shared("bank").withOwners(Set.of())));
  }

  @Test
  void mailIsNoWayAroundThePolicy() {
    assertAborts(a.mail(a.load("minor"), "alice", "gift-1"), POLICY_RESTRICTED);
    assertAborts(a.mail(alice, "minor", "gift-2"), POLICY_RESTRICTED);
  }

  @Test
  void freeTradesReceiptsAndWebhooksAreNotChecked() {
    Profile<Player> minor = a.load("minor");
    assertCommits(a.escrow().atomic(alice, minor).paid(false).run(Game.payment(alice, minor, 1)));
    assertCommits(minor.redeem("receipt", p -> p.plus(10)));
    assertCommits(a.players().send("minor", "order", new Payment(100)));
    pass(2);
    assertThat(minor.get().coins()).isEqualTo(211);
  }

  @Test
  void aRetryIsADuplicateThoughThePolicyHasChanged() {
    Profile<Player> minor = a.load("minor");
    assertCommits(
        a.escrow().atomic(alice, minor).id("offer").paid(false).run(Game.payment(alice, minor, 1)));
    assertDuplicate(a.pay(alice, minor, "offer"));
  }
}
