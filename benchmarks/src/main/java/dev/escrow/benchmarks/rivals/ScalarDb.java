package dev.escrow.benchmarks.rivals;

import dev.escrow.benchmarks.data.Contents;
import dev.escrow.benchmarks.rig.Child;
import dev.escrow.benchmarks.wire.Units;
import java.util.Base64;

/** ScalarDB, in a process of its own. */
record ScalarDb(String name, Child process) implements Peer {
  /** An item holds the profile twice: as it is, and as it was. */
  @Override
  public boolean fits(Contents profile) {
    return 2 * profile.json().length < Units.ITEM_LIMIT;
  }

  @Override
  public void trade(Contents first, Contents second) {
    process.ask(base64(first) + " " + base64(second));
  }

  @Override
  public void save(Contents first) {
    process.ask(base64(first));
  }

  private static String base64(Contents profile) {
    return Base64.getEncoder().encodeToString(profile.json());
  }
}
