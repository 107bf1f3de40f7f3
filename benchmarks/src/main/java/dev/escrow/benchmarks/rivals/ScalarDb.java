package dev.escrow.benchmarks.rivals;

import dev.escrow.benchmarks.rig.Child;
import dev.escrow.benchmarks.wire.Units;
import java.util.Base64;

/** ScalarDB, in a process of its own. */
record ScalarDb(String name, Child process) implements Peer {
  /** An item holds the profile twice: as it is, and as it was. */
  @Override
  public boolean fits(byte[] json) {
    return 2 * json.length < Units.ITEM_LIMIT;
  }

  @Override
  public void write(byte[] first, byte[] second) {
    Base64.Encoder base64 = Base64.getEncoder();
    process.ask(base64.encodeToString(first) + " " + base64.encodeToString(second));
  }
}
