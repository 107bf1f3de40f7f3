package dev.escrow.behaviour;

import static dev.escrow.behaviour.ContentionTest.keys;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.LoadOptions;
import dev.escrow.Profile;
import dev.escrow.error.ProfileLockedException;
import dev.escrow.storage.Item;
import dev.escrow.storage.Value;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** How one server asks another for many of its players. */
class HolderRequestTest extends World {
  private final Game a = start("a");
  private final Game b = start("b");

  @Test
  void aCrowdsRequestsShareAFewRecords() {
    keys(500).forEach(a::load);

    keys(500).stream().map(b.players()::load).toList().forEach(CompletableFuture::join);

    pass(1);
    assertThat(cluster.usage(Step.REQUEST).requests()).isLessThan(20);
    assertThat(items("request#")).isEmpty();
  }

  @Test
  void aCancelledLoadTakesBackItsOwnRequestAndNoOther() {
    List<Profile<Player>> sessions = keys(10).stream().map(a::load).toList();
    Injection deaf = a.storage().every(Step.POLL).inject(Fault.HOLD);
    var loads = keys(10).stream().map(b.players()::load).toList();
    pass(1);

    loads.get(5).cancel(false);
    pass(1);
    deaf.lift();
    pass(1);

    assertThat(sessions)
        .filteredOn(session -> session.state() == Profile.State.ACTIVE)
        .containsExactly(sessions.get(5));
    assertThat(loads).allMatch(CompletableFuture::isDone);
    assertThat(items("request#")).isEmpty();
  }

  @Test
  void loadsThatAllTimeOutLeaveNoRequestAndEndNoSession() {
    List<Profile<Player>> sessions = keys(300).stream().map(a::load).toList();
    Injection deaf = a.storage().every(Step.POLL).inject(Fault.HOLD);
    LoadOptions hasty = LoadOptions.defaults().withWaitLimit(ofSeconds(1));

    keys(300).stream()
        .map(key -> b.players().load(key, hasty))
        .toList()
        .forEach(load -> assertFails(load, ProfileLockedException.class));
    pass(1);

    assertThat(items("request#")).isEmpty();
    assertThat(cluster.usage(Step.REQUEST).requests()).isLessThan(30);
    deaf.lift();
    pass(1);
    assertThat(sessions).allMatch(session -> session.state() == Profile.State.ACTIVE);
  }

  @Test
  void aHolderOfTheFirstReleaseGetsEachRequestInARecordThatItCanRead() {
    List<Profile<Player>> sessions = keys(2).stream().map(a::load).toList();
    keys(2).forEach(key -> overwrite(head(key), "format", new Value.Whole(1)));
    Injection deaf = a.storage().every(Step.POLL).inject(Fault.HOLD);

    var load = b.players().load("p0");
    assertCommits(b.players().send("p1", "gift", new Payment(5)));
    time.advance(ofMillis(500));

    assertThat(items("request#"))
        .map(Item::fields)
        .allMatch(fields -> new Value.Whole(1).equals(fields.get("format")))
        .allMatch(fields -> fields.keySet().equals(Set.of("format", "kind", "key", "lock")))
        .map(fields -> List.of(fields.get("kind"), fields.get("key")))
        .containsExactlyInAnyOrder(
            List.of(new Value.Text("RELEASE"), new Value.Text("profile#players#p0")),
            List.of(new Value.Text("MAIL"), new Value.Text("profile#players#p1")));
    deaf.lift();
    load.join();
    pass(1);
    assertThat(sessions.get(1).get().coins()).isEqualTo(105);
  }

  @Test
  void aLateDeletionOfARequestOfTheFirstReleaseSparesTheNext() {
    Profile<Player> alice = a.load("alice");
    overwrite(head("alice"), "format", new Value.Whole(1));
    assertCommits(b.players().send("alice", "first", new Payment(5)));
    time.runUntil(() -> !items("request#").isEmpty());
    Item first = items("request#").get(0);
    pass(2);
    overwrite(head("alice"), "format", new Value.Whole(1));
    assertCommits(b.players().send("alice", "second", new Payment(5)));
    time.runUntil(() -> !items("request#").isEmpty());

    cluster.table().delete(first.key(), first.version()).join();

    pass(2);
    assertThat(alice.get().coins()).isEqualTo(110);
  }

  @Test
  void closingDoesNotWaitForACrowdOfLoadsToTakeTheirTurns() {
    keys(2_000).stream().map(a.players()::load).toList().forEach(CompletableFuture::join);
    LoadOptions patient = LoadOptions.defaults().withoutAskingHolder();
    keys(2_000).forEach(key -> b.players().load(key, patient));
    pass(2);

    assertThat(timed(b.escrow()::close)).isLessThan(ofSeconds(1));
  }
}
