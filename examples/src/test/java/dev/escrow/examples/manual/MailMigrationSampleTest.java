package dev.escrow.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.testing.TestCluster;
import java.time.Duration;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class MailMigrationSampleTest {
  record Wallet(long coins) {}

  record Gift(long coins) {}

  @Test
  void mailedCoinsBecomeCents() {
    TestCluster cluster = TestCluster.withSeed(1);
    cluster
        .start("old")
        .escrow()
        .store("wallets", Wallet.class)
        .template(new Wallet(0))
        .mail(Gift.class, (wallet, gift) -> wallet)
        .build()
        .send("alice", "gift", new Gift(40))
        .join();
    Escrow escrow = cluster.start("new").escrow();

    Consumer<ObjectNode> toCents = json -> json.put("coins", json.required("coins").asLong() * 100);
    ProfileStore<Wallet> wallets =
        escrow
            .store("wallets", Wallet.class)
            .template(new Wallet(0))
            .mail(Gift.class, (wallet, gift) -> new Wallet(wallet.coins() + gift.coins()))
            .migration("cents", toCents, toCents)
            .build();

    Profile<Wallet> alice = wallets.load("alice").join();
    cluster.time().advance(Duration.ofSeconds(1));
    assertThat(alice.get()).isEqualTo(new Wallet(4_000));
  }
}
