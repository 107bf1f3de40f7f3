package dev.escrow.examples.market;

import dev.escrow.ProfileId;
import dev.escrow.examples.audit.World;
import dev.escrow.testing.Call;

/** What a storage call is about. Immutable. */
sealed interface Subject {
  /** The name of the players' store. */
  String PLAYERS = "players";

  /** A profile, or its inbox. */
  record Holder(ProfileId profile, boolean inbox) implements Subject {
    String name() {
      return profile.key() + (inbox ? "'s inbox" : "");
    }
  }

  /** A transaction's journal record, or a server's heartbeat. */
  record Partition(String name) implements Subject {}

  static Subject of(Call call) {
    return call.profile()
        .<Subject>map(profile -> new Holder(profile, call.isInbox()))
        .orElse(new Partition(call.key().partition()));
  }

  static Subject player(String name) {
    return new Holder(new ProfileId(PLAYERS, name), false);
  }

  static Subject inbox(String name) {
    return new Holder(new ProfileId(PLAYERS, name), true);
  }

  static Subject guild() {
    return new Holder(new ProfileId("guilds", World.GUILD), false);
  }

  static Subject transaction(String id) {
    return new Partition(Call.journalOf(id));
  }

  static Subject transaction(Call.Attempt attempt) {
    return new Partition(attempt.journal());
  }
}
