package dev.escrow.examples.manual;

import dev.escrow.KeyPage;
import dev.escrow.Outcome;
import dev.escrow.ProfileStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Jobs that visit every profile of a store. They block, so give them a thread of their own. */
final class EveryPlayer {
  private EveryPlayer() {}

  /** Visits each key, and returns those whose visit failed. */
  static List<String> visit(
      ProfileStore<?> store, Runnable pace, Function<String, CompletableFuture<Boolean>> action) {
    List<String> failed = new ArrayList<>();
    KeyPage page = store.keys().join();
    while (true) {
      Map<String, CompletableFuture<Boolean>> visits = new LinkedHashMap<>();
      for (String key : page.keys()) {
        pace.run();
        visits.put(key, action.apply(key));
      }
      visits.forEach(
          (key, visit) -> {
            if (!visit.exceptionally(failure -> false).join()) {
              failed.add(key);
            }
          });
      if (page.next().isEmpty()) {
        return failed;
      }
      pace.run();
      page = store.keys(page.next().get()).join();
    }
  }

  static List<String> grant(ProfileStore<Hero> heroes, Runnable pace, String campaign, long coins) {
    return visit(
        heroes,
        pace,
        key -> heroes.existing(key).send(campaign + "/" + key, coins).thenApply(Outcome::applied));
  }

  static List<String> backfill(ProfileStore<Hero> heroes, Runnable pace) {
    return visit(
        heroes,
        pace,
        key -> heroes.existing(key).updateAndSave(hero -> hero).thenApply(hero -> true));
  }
}
