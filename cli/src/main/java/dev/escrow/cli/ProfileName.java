package dev.escrow.cli;

import dev.escrow.ProfileId;
import picocli.CommandLine.Parameters;

/** The two arguments that name a profile. */
final class ProfileName {
  @Parameters(index = "0", paramLabel = "STORE", description = "The store's name.")
  private String store = "";

  @Parameters(index = "1", paramLabel = "KEY", description = "The profile's key.")
  private String key = "";

  ProfileId id() {
    return new ProfileId(store, key);
  }
}
