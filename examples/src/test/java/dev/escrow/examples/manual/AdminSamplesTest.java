package dev.escrow.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Escrow;
import dev.escrow.ProfileId;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Erasure;
import dev.escrow.admin.ErasurePlan;
import dev.escrow.admin.HistoryPage;
import dev.escrow.admin.Owner;
import dev.escrow.storage.InMemoryStorage;
import java.io.ByteArrayOutputStream;
import org.junit.jupiter.api.Test;

class AdminSamplesTest {
  @Test
  void aSupportToolReadsExportsAndErases() {
    InMemoryStorage storage = new InMemoryStorage();
    try (Escrow escrow = Escrow.on(storage).build()) {
      var heroes = escrow.store("heroes", Hero.class).template(new Hero(100, 1)).build();
      heroes.shared("alice").redeem("order-1", hero -> hero.plus(50)).join();
    }
    ByteArrayOutputStream json = new ByteArrayOutputStream();

    Admin admin = Admin.on(storage).build();
    HistoryPage page = admin.history(new ProfileId("heroes", "alice"), 20, null).join();
    admin.exportOwner("alice", json).join();
    ErasurePlan plan = admin.planEraseOwner(Owner.of("alice")).join();
    Erasure foreseen = plan.preview().join();
    Erasure done = plan.apply().join();

    assertThat(page.entries()).hasSize(1);
    assertThat(json.toByteArray()).asString().contains("\"coins\": 150", "order-1");
    assertThat(done).isEqualTo(foreseen);
    assertThat(storage.items())
        .filteredOn(item -> item.toString().contains("alice"))
        .singleElement()
        .matches(item -> item.fields().containsKey("tombstone"));
  }
}
