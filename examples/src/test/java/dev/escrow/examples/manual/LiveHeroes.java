package dev.escrow.examples.manual;

import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Mutable game objects beside their profiles. Only the callback executor's thread may use it. */
final class LiveHeroes {
  private final Map<Profile<Hero>, Avatar> avatars = new HashMap<>();
  private final ProfileStore<Hero> store;

  static final class Avatar {
    final Profile<Hero> profile;
    int level; // The game owns this. No transaction or mail handler changes it.
    long coinsShown; // The profile owns the coins. This copy is never written back.

    Avatar(Profile<Hero> profile) {
      this.profile = profile;
      level = profile.get().level();
      coinsShown = profile.get().coins();
    }

    void pickUp(long coins) {
      profile.update(hero -> hero.plus(coins));
    }
  }

  LiveHeroes(Escrow escrow) {
    store =
        escrow
            .store("heroes", Hero.class)
            .template(new Hero(100, 1))
            .mail(Long.class, Hero::plus)
            .allowRemoteTransactions()
            .onBeforeSave(this::copyLevelIn)
            .onChanged(this::copyCoinsOut)
            .onSessionEnded((profile, reason) -> avatars.remove(profile))
            .build();
  }

  private void copyLevelIn(Profile<Hero> profile) {
    Avatar avatar = avatars.get(profile);
    if (avatar != null) {
      int level = avatar.level; // Read it now: the function may run later, on another thread.
      profile.update(hero -> new Hero(hero.coins(), level));
    }
  }

  private void copyCoinsOut(Profile<Hero> profile, Hero hero) {
    Avatar avatar = avatars.get(profile);
    if (avatar != null) {
      avatar.coinsShown = hero.coins();
    }
  }

  CompletableFuture<Avatar> join(String player) {
    return store.load(player).thenApply(profile -> avatars.computeIfAbsent(profile, Avatar::new));
  }

  ProfileStore<Hero> store() {
    return store;
  }
}
