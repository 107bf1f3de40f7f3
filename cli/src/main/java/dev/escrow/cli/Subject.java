package dev.escrow.cli;

import static java.util.Objects.requireNonNull;

import dev.escrow.ProfileId;
import dev.escrow.admin.Owner;
import dev.escrow.admin.Printable;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that name a profile or an owner, or for an export a whole store. */
final class Subject {
  @Parameters(index = "0", arity = "0..1", paramLabel = "STORE", description = "The store's name.")
  @Nullable String store;

  @Parameters(index = "1", arity = "0..1", paramLabel = "KEY", description = "The profile's key.")
  @Nullable String key;

  @Option(
      names = "--owner",
      paramLabel = "ID",
      description = "Instead of STORE and KEY: all that this owner has, in every store.")
  @Nullable String owner;

  @Option(
      names = "--player-store",
      paramLabel = "STORE",
      description = "With --owner: a store whose keys are owners' ids. May be repeated.")
  private Set<String> playerStores = new HashSet<>();

  Owner owner() {
    return new Owner(requireNonNull(owner), playerStores);
  }

  /** The profile, or null if an owner is named instead. */
  @Nullable ProfileId profile() {
    if (owner == null && !playerStores.isEmpty()) {
      throw new IllegalArgumentException("--player-store goes with --owner");
    }
    if (owner == null && store != null && key != null) {
      return new ProfileId(store, key);
    }
    if (owner == null || store != null) {
      throw new IllegalArgumentException("give either STORE and KEY, or --owner");
    }
    return null;
  }

  @Override
  public String toString() {
    if (owner != null) {
      return "owner " + Printable.quote(owner);
    }
    return key == null ? "profile of store " + store : "profile " + profile();
  }
}
