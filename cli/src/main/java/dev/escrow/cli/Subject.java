package dev.escrow.cli;

import dev.escrow.ProfileId;
import dev.escrow.internal.text.Texts;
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

  /** The profile, or null if an owner is named instead. */
  @Nullable ProfileId profile() {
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
      return "owner " + Texts.quote(owner);
    }
    return key == null ? "profile of store " + store : "profile " + profile();
  }
}
