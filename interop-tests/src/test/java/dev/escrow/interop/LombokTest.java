package dev.escrow.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.error.InvalidDataException;
import dev.escrow.testing.TestCluster;
import java.util.ArrayList;
import java.util.List;
import lombok.Builder;
import lombok.Data;
import lombok.Singular;
import lombok.Value;
import lombok.extern.jackson.Jacksonized;
import org.junit.jupiter.api.Test;

class LombokTest {
  @Value
  @Builder
  @Jacksonized
  static class Sword {
    int damage;
    boolean cursed;
  }

  @Value
  @Builder(toBuilder = true)
  @Jacksonized
  static class Player {
    @Builder.Default long coins = 100;
    @Singular List<Sword> swords;

    public boolean isRich() {
      return coins > 100;
    }
  }

  @Test
  void aValueWithABuilderIsStored() {
    Sword sword = Sword.builder().damage(3).cursed(true).build();
    Player rich = Player.builder().coins(500).sword(sword).sword(sword).build();

    assertThat(Reloads.afterMigration(Player.builder().build(), old -> rich, store -> {}))
        .isEqualTo(rich);
  }

  @Data
  static class Account {
    private long coins;
    private final List<String> items = new ArrayList<>();
    private transient String token;
  }

  @Test
  void aDataClassIsStoredWithoutItsTransientField() {
    var account = new Account();
    account.setCoins(5);
    account.getItems().add("sword");
    account.setToken("secret");

    Account read = Reloads.afterMigration(new Account(), old -> account, store -> {});

    assertThat(read).isEqualTo(account);
    assertThat(read.getToken()).isNull();
  }

  @Value
  @Builder
  static class Shield {
    int armour;
    int weight;
  }

  record Armoury(List<Shield> shields) {}

  @Test
  void aBuilderThatJacksonCannotSeeIsRefusedAtOnceWithTheRemedy() {
    assertThatThrownBy(
            () -> Reloads.store(TestCluster.withSeed(1), "a", new Armoury(List.of()), store -> {}))
        .isInstanceOf(InvalidDataException.class)
        .hasMessageContainingAll("Shield", "@Jacksonized");
  }
}
