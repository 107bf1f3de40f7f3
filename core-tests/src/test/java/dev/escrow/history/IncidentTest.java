package dev.escrow.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Change;
import dev.escrow.Conflict;
import dev.escrow.Profile;
import dev.escrow.admin.RestoreOptions;
import dev.escrow.admin.Restored;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * An exploit inflates 500 players' coins. They trade, mail and buy for an hour, and are restored.
 */
class IncidentTest extends World {
  private static final int PLAYERS = 500;
  private static final int ACTIONS = 1_800;
  private static final long PACK = 50;

  private final SplittableRandom random = new SplittableRandom(14);
  private final String[] keys =
      IntStream.range(0, PLAYERS).mapToObj(it -> "p" + it).toArray(String[]::new);
  private final Map<String, String> sellers = new HashMap<>();
  private int purchases;

  @Test
  void everyItemAndPurchaseExistsOnceAndEverySpentCoinIsTraced() {
    for (String key : keys) {
      game.update(key, it -> it.with("sword-" + key).with("bow-" + key));
    }
    Instant beforeTheExploit = mark();
    List<Profile<Player>> online =
        Stream.of(keys).map(key -> game.players().load(key).join()).toList();
    online.forEach(player -> player.update(it -> it.plus(1_000_000)));
    for (int action = 0; action < ACTIONS; action++) {
      play(online, "action-" + action);
      time.advance(Duration.ofHours(1).dividedBy(ACTIONS));
    }
    time.advance(Duration.ofSeconds(10));
    online.forEach(player -> player.release().join());

    RestoreOptions options = RestoreOptions.to(beforeTheExploit, COINS, GEMS);
    List<Restored> first = restore(admin, options, keys);
    List<Restored> second = restore(admin, options.acceptingConflicts(), keys);

    assertThat(first)
        .map(Restored::status)
        .containsOnly(Restored.Status.RESTORED, Restored.Status.CONFLICT);
    assertThat(second).noneMatch(Restored::refused);
    List<Player> after = Stream.of(keys).map(game::saved).toList();
    assertThat(after.stream().flatMap(it -> it.items().stream()))
        .hasSize(2 * PLAYERS)
        .doesNotHaveDuplicates();
    assertThat(after.stream().mapToLong(Player::gems).sum()).isEqualTo(purchases * PACK);
    long traced = 0;
    for (Conflict conflict : second.stream().flatMap(it -> it.conflicts().stream()).toList()) {
      assertThat(conflict.kind()).isEqualTo(Conflict.Kind.NEGATIVE);
      assertThat(conflict.counterparties())
          .containsExactly(id(sellers.get(conflict.transaction().orElseThrow())));
      Change spent = conflict.change().orElseThrow();
      traced +=
          Long.parseLong(spent.before().orElseThrow())
              - Long.parseLong(spent.after().orElseThrow());
    }
    assertThat(traced).isPositive();
    assertThat(after.stream().mapToLong(Player::coins).sum())
        .isEqualTo(PLAYERS * Player.NEW.coins() + traced);
  }

  private void play(List<Profile<Player>> online, String id) {
    int index = random.nextInt(PLAYERS);
    Profile<Player> player = online.get(index);
    Profile<Player> other = online.get((index + random.nextInt(1, PLAYERS)) % PLAYERS);
    List<String> items = player.get().items();
    int choice = random.nextInt(10);
    if (items.isEmpty() || choice < 2) {
      assertCommits(player.redeem(id, it -> it.plusGems(PACK)));
      purchases++;
    } else if (choice < 4) {
      game.mail(id, player, other.id().key(), items.get(0));
    } else {
      game.sell(id, player, other, items.get(0), choice == 9 ? 5_000 : 20);
      sellers.put(id, player.id().key());
    }
  }
}
