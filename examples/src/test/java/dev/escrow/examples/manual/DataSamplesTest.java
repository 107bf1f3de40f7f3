package dev.escrow.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.Codec;
import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.error.InvalidDataException;
import dev.escrow.storage.InMemoryStorage;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** The samples in docs/data.md. */
class DataSamplesTest {
  sealed interface Item {}

  record Sword(int damage, Optional<String> engraving) implements Item {}

  record Potion(Instant expires) implements Item {}

  record Player(long coins, List<Item> items) {}

  record Wallet(long coins) {}

  record WalletWithGems(long coins, int gems) {}

  private final InMemoryStorage storage = new InMemoryStorage();

  private static ProfileStore<Player> players(Escrow escrow) {
    return escrow
        .store("players", Player.class)
        .template(new Player(100, List.of(new Sword(3, Optional.empty()))))
        .validator("coins are not negative", player -> player.coins() >= 0)
        .maxBytes(256 * 1024)
        .build();
  }

  private static ProfileStore<Wallet> wallets(Escrow escrow) {
    return escrow.store("wallets", Wallet.class).template(new Wallet(0)).build();
  }

  private static ProfileStore<Wallet> walletsInCents(Escrow escrow) {
    return escrow
        .store("wallets", Wallet.class)
        .template(new Wallet(0))
        .migration("cents", json -> json.put("coins", json.required("coins").asLong() * 100))
        .build();
  }

  private static ProfileStore<WalletWithGems> walletsWithGems(Escrow escrow) {
    return escrow
        .store("wallets", WalletWithGems.class)
        .template(new WalletWithGems(0, 0))
        .compatibleMigration("add-gems", json -> json.put("gems", 0))
        .build();
  }

  static final class WalletCodec implements Codec<Wallet> {
    @Override
    public byte[] encode(Wallet wallet) {
      return ByteBuffer.allocate(Long.BYTES).putLong(wallet.coins()).array();
    }

    @Override
    public Wallet decode(byte[] bytes) {
      if (bytes.length != Long.BYTES) {
        throw new IllegalArgumentException("not a wallet that this server knows");
      }
      return new Wallet(ByteBuffer.wrap(bytes).getLong());
    }
  }

  /** Starts a server, changes Alice's profile, and stops it. */
  private <T> T play(Function<Escrow, ProfileStore<T>> version, UnaryOperator<T> change) {
    try (Escrow escrow = Escrow.on(storage).build()) {
      Profile<T> alice = version.apply(escrow).load("alice").join();
      T value = alice.update(change).join();
      alice.save().join();
      return value;
    }
  }

  @Test
  void aValidatorRefusesAnUpdateAndChangesNothing() {
    var rich = new Player(500, List.of(new Potion(Instant.EPOCH)));
    play(DataSamplesTest::players, player -> rich);

    assertThatThrownBy(() -> play(DataSamplesTest::players, player -> new Player(-1, List.of())))
        .hasCauseInstanceOf(InvalidDataException.class)
        .hasMessageContaining("coins are not negative");
    assertThat(play(DataSamplesTest::players, player -> player)).isEqualTo(rich);
  }

  @Test
  void aMigrationRunsOnceAndShutsOutOlderServers() {
    play(DataSamplesTest::wallets, wallet -> new Wallet(3));
    play(DataSamplesTest::walletsInCents, wallet -> wallet);

    assertThatThrownBy(() -> play(DataSamplesTest::wallets, wallet -> wallet))
        .hasCauseInstanceOf(IncompatibleDataException.class);
    assertThat(play(DataSamplesTest::walletsInCents, wallet -> wallet)).isEqualTo(new Wallet(300));
  }

  @Test
  void aNewFieldSurvivesARollBack() {
    play(DataSamplesTest::wallets, wallet -> new Wallet(3));
    play(DataSamplesTest::walletsWithGems, wallet -> new WalletWithGems(wallet.coins(), 7));
    play(DataSamplesTest::wallets, wallet -> new Wallet(wallet.coins() + 1));

    assertThat(play(DataSamplesTest::walletsWithGems, wallet -> wallet))
        .isEqualTo(new WalletWithGems(4, 7));
  }

  @Test
  void aCodecReplacesJson() {
    Function<Escrow, ProfileStore<Wallet>> binary =
        escrow ->
            escrow
                .store("wallets", Wallet.class)
                .template(new Wallet(0))
                .codec(new WalletCodec())
                .build();
    play(binary, wallet -> new Wallet(3));

    assertThat(play(binary, wallet -> wallet)).isEqualTo(new Wallet(3));
  }
}
