package dev.escrow.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.storage.*;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DynamoDbStorageIT {
  @Test
  void writesAndDecides() {
    var storage = DynamoDbStorage.create(Server.CLIENT, Server.newTable());
    var item = new Item(new Key("a", "b"), new Version(1, 2), Map.of("x", new Value.Text("")));
    assertThat(storage.write(item, Condition.ABSENT).join()).isTrue();
    assertThat(storage.write(item, Condition.exactly(item.version())).join()).isTrue();
    assertThat(storage.list("a", "").join()).containsExactly(item);
    var key = new Key("j", "j");
    Item expected = null;
    for (var proposal :
        new Proposal[] {
          new Proposal(key, "a", null, 1, 1, 1),
          new Proposal(key, "a", new Value.Text("a"), 1, 1, 2),
          new Proposal(key, "b", new Value.Text("b"), 1, 1, 3),
          new Proposal(key, "c", new Value.Text("c"), 1, 1, 4)
        }) {
      expected = proposal.applyTo(expected);
      assertThat(storage.decide(proposal).join()).isEqualTo(expected);
    }
  }
}
