package dev.escrow.simulation;

import dev.escrow.simulation.model.Change;
import dev.escrow.simulation.model.Goods;
import dev.escrow.simulation.model.Violation;

/** One call's function. Only a stateless server may run it again, and each run is a change. */
final class Invocation {
  private final Node node;
  private final Goods minted;
  private Change change;
  private boolean ran;

  Invocation(Node node, Change change, Goods minted) {
    this.node = node;
    this.minted = minted;
    this.change = change;
    change.mint(minted);
  }

  /** Notes that the function starts, and returns the change that this run would make. */
  Change run() {
    if (ran) {
      if (!node.isStateless()) {
        node.world.fail(Violation.Kind.FALSE_ANSWER, "the function of " + change + " ran twice");
      }
      node.world.tally.count(Tally.Path.FUNCTION_RAN_AGAIN);
      change = node.world.model.again(change);
      change.mint(minted);
    }
    ran = true;
    return change;
  }

  /** The only run that may apply, and so the one that the call's answer is about. */
  Change last() {
    return change;
  }

  boolean ran() {
    return ran;
  }

  @Override
  public String toString() {
    return change.toString();
  }
}
