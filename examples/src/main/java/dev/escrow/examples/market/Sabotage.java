package dev.escrow.examples.market;

import dev.escrow.examples.backend.GameServer;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;

/** What can be made to go wrong in the next trade. */
public enum Sabotage {
  /** Nothing. */
  NONE(Step.DECIDE, Fault.NONE),
  /** The server dies when its first draft is stored. */
  KILL_DURING_PREPARE(Step.PREPARE, Fault.CRASH_AFTER),
  /** The server dies with every draft stored and no decision sent. */
  KILL_BEFORE_DECISION(Step.DECIDE, Fault.CRASH_BEFORE),
  /** The decision is stored, and the server dies before it hears. */
  KILL_AFTER_DECISION(Step.DECIDE, Fault.CRASH_AFTER),
  /** A draft is stored, and the reply is lost. */
  LOSE_PREPARE_REPLY(Step.PREPARE, Fault.LOSE_REPLY),
  /** The decision is stored, and the reply is lost. */
  LOSE_DECISION_REPLY(Step.DECIDE, Fault.LOSE_REPLY);

  private final Step step;

  @SuppressWarnings("ImmutableEnumChecker") // A record of an enum and a duration.
  private final Fault fault;

  Sabotage(Step step, Fault fault) {
    this.step = step;
    this.fault = fault;
  }

  boolean kills() {
    return fault.equals(Fault.CRASH_BEFORE) || fault.equals(Fault.CRASH_AFTER);
  }

  /** Arms this for the transaction with this id, and for no other work of the server's. */
  Injection arm(GameServer server, String id) {
    return server
        .process()
        .storage()
        .next(step)
        .where(call -> Feed.belongsTo(call, id))
        .inject(fault);
  }
}
