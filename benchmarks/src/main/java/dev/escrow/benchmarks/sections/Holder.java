package dev.escrow.benchmarks.sections;

import dev.escrow.Escrow;
import dev.escrow.benchmarks.data.ItemList;
import dev.escrow.benchmarks.rig.Rig;
import java.io.IOException;
import java.net.URI;

/** A server in a process of its own, which holds one profile until it is killed. */
public final class Holder {
  private Holder() {}

  /** Takes an endpoint and a key. */
  public static void main(String[] arguments) throws IOException {
    Escrow escrow = Rig.escrowOn(Rig.clientBuilder(URI.create(arguments[0])).build());
    new ItemList().storeOn(escrow).load(arguments[1]).join();
    System.out.println("holding");
    System.in.readAllBytes();
    System.exit(0);
  }
}
