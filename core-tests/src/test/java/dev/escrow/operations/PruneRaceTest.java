package dev.escrow.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.EscrowBuilder;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.ProfileView;
import dev.escrow.SharedProfile;
import dev.escrow.admin.Admin;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import dev.escrow.testing.TestCluster;
import dev.escrow.testing.TestServer;
import java.time.Duration;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class PruneRaceTest {
  record Purse(long coins) {}

  @Test
  void aViewShowsATradeThatIsSettledAndPrunedWhileItReads() {
    TestCluster cluster = TestCluster.withSeed(1);
    TestServer holder = cluster.start("holder");
    Profile<Purse> shop = purses(holder).load("shop").join();
    holder.escrow().atomic(shop).id("sale").run(tx -> tx.set(shop, new Purse(30))).join();
    TestServer reader = cluster.start("reader");
    Injection slow = reader.storage().every(Step.READ_JOURNAL).inject(Fault.HOLD);
    var view = purses(reader).view("shop");
    cluster.time().await(slow.firstHit());

    shop.release().join();
    TestServer operator = cluster.start("operator");
    operator.skewClock(Duration.ofDays(8));
    Admin admin =
        Admin.on(operator.storage())
            .scheduler(operator.scheduler())
            .random(new SplittableRandom(2))
            .build();
    assertThat(admin.prune(Admin.SHORTEST_RETENTION).join().transactions()).isOne();
    slow.lift();

    assertThat(view.join().map(ProfileView::value)).contains(new Purse(30));
  }

  @Test
  void aRetryWhoseDraftWasDroppedCannotWinOnceItsIdsOldRecordIsPruned() {
    TestCluster cluster = TestCluster.withSeed(1);
    TestServer first = cluster.start("first");
    SharedProfile<Purse> shop = purses(first).shared("shop");
    first.escrow().atomic(shop).id("sale").run(tx -> tx.set(shop, new Purse(30))).join();
    cluster.time().advance(Duration.ofDays(8));
    TestServer handler = cluster.start("handler", EscrowBuilder::stateless);
    Injection slow = handler.storage().every(Step.DECIDE).inject(Fault.HOLD);
    SharedProfile<Purse> again = purses(handler).shared("shop");
    var retry = handler.escrow().atomic(again).id("sale").run(tx -> tx.set(again, new Purse(60)));
    cluster.time().await(slow.firstHit());

    shop.updateAndSave(purse -> new Purse(purse.coins() + 1)).join();
    Admin.on(cluster.table())
        .scheduler(cluster.time())
        .build()
        .prune(Admin.SHORTEST_RETENTION)
        .join();
    slow.lift();

    assertThat(retry.join()).isInstanceOf(Outcome.Duplicate.class);
  }

  private static ProfileStore<Purse> purses(TestServer server) {
    return server.escrow().store("purses", Purse.class).template(new Purse(0)).build();
  }
}
