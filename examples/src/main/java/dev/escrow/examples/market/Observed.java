package dev.escrow.examples.market;

import dev.escrow.examples.backend.GameServer;
import dev.escrow.storage.Item;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Step;
import java.util.List;
import java.util.Optional;

/**
 * A storage call, and how to put it in words. Thread-safe.
 *
 * @param settles whether it is a write that drops this trade's draft pointer
 */
record Observed(Call call, GameServer server, boolean settles) {
  private static final int BYTES_PER_UNIT = 1024;

  String step() {
    return switch (call.step()) {
      case ACQUIRE -> "lock";
      case PREPARE -> "prepare";
      case DECIDE -> "decide";
      case RULE_OUT -> "recover";
      case RELEASE -> settles ? "settle" : "unlock";
      case SAVE -> settles ? "settle" : "save";
      case WATCH -> "watch";
      case RETIRE -> "take over";
      case REQUEST -> call.item().isPresent() ? "ask" : "clear";
      case QUEUE -> "queue";
      case OTHER -> call.isWrite() ? "copy" : "read";
      default -> call.isWrite() ? "write" : "read";
    };
  }

  String target() {
    if (call.step() == Step.REQUEST) {
      return call.item().isPresent() ? "the holder" : "requests";
    }
    if (call.step() == Step.OTHER) {
      return "checkpoint";
    }
    if (Subject.of(call) instanceof Subject.Holder holder) {
      return holder.inbox() && !call.isWrite() ? "inboxes" : holder.name();
    }
    return call.attempt().isPresent() || call.step() == Step.READ_JOURNAL ? "journal" : "heartbeat";
  }

  /** Equal for calls that share a row: polls and requests do, so that the writes stand out. */
  Object group() {
    return call.isWrite() && call.step() != Step.REQUEST
        ? call
        : List.of(server.name(), call.step(), step(), call.isInbox());
  }

  /** Whether the call will never be answered. */
  boolean isBroken() {
    return call.endNanos().isEmpty()
        && (!call.fault().equals(Fault.NONE) || server.process().isKilled());
  }

  /** By DynamoDB's rule: one for each started kilobyte of the item, once the call has arrived. */
  int writeUnits() {
    if (!call.isWrite() || call.answer().isEmpty()) {
      return 0;
    }
    int bytes = call.item().or(this::answeredItem).map(Item::size).orElse(1);
    return (bytes + BYTES_PER_UNIT - 1) / BYTES_PER_UNIT;
  }

  /** What became of the call. */
  String note() {
    if (call.fault().equals(Fault.CRASH_BEFORE)) {
      return "killed, never sent";
    }
    if (isBroken()) {
      return call.fault().equals(Fault.LOSE_REPLY) ? "reply lost" : "sent, then killed";
    }
    if (call.answer().orElse(null) instanceof Throwable) {
      return "failed";
    }
    return switch (call.step()) {
      case DECIDE -> call.won().map(yes -> yes ? "committed" : "lost").orElse("");
      case RULE_OUT -> call.won().map(yes -> yes ? "draft kept" : "draft dropped").orElse("");
      case RELEASE -> settles ? "and unlock" : "";
      default -> "";
    };
  }

  private Optional<Item> answeredItem() {
    return call.answer().filter(Item.class::isInstance).map(Item.class::cast);
  }
}
