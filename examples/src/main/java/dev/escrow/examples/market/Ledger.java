package dev.escrow.examples.market;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.escrow.ProfileId;
import dev.escrow.admin.Admin;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.storage.Storage;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads committed trades from storage, through neither server. Thread-safe; it blocks. */
final class Ledger {
  private static final int LATEST = 5;

  private final Admin admin;

  Ledger(Storage storage) {
    admin = Admin.on(storage).build();
  }

  /**
   * The players in the trade that committed with this id, if one has. Every buyer of an offer uses
   * the same id, so that it has committed does not say for whom.
   */
  Optional<Set<String>> playersIn(String id) {
    return admin.transaction(id).join().map(Ledger::players);
  }

  /** What the player's latest transactions moved, newest first. */
  List<Movement> historyOf(String player) {
    ProfileId profile = new ProfileId(Subject.PLAYERS, player);
    return admin.history(profile, LATEST, null).join().entries().stream()
        .map(entry -> Movement.of(entry, profile))
        .toList();
  }

  private static Set<String> players(LedgerEntry entry) {
    return entry.parties().stream()
        .filter(party -> !party.inbox())
        .flatMap(party -> party.profile().stream())
        .filter(profile -> profile.store().equals(Subject.PLAYERS))
        .map(ProfileId::key)
        .collect(toUnmodifiableSet());
  }
}
