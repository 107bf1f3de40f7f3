package dev.escrow.simulation;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Counts what happened, by the constants of any enums. */
final class Tally {
  /** How a transaction was first answered, if not with an abort. */
  enum Answer {
    COMMITTED,
    DUPLICATE,
    PENDING
  }

  /** What a run must reach, or it proves too little. */
  enum Path {
    HAND_OFF,
    TAKEOVER,
    SESSION_LOST_ITS_LOCK,
    PENDING_THEN_COMMITTED,
    PENDING_THEN_ABORTED,
    OUTCOME_UNKNOWN,
    RECOVERED_AS_COMMITTED,
    RECOVERED_AS_ABORTED,
    COMMIT_RULED_OUT,
    SNAPSHOT_WRITTEN,
    SNAPSHOT_OF_SEVERAL_CHUNKS,
    STACK_OF_EIGHT_LAYERS,
    LAYERS_MERGED,
    CHUNK_DELETED,
    WAITED_IN_LINE,
    OVER_CAPACITY,
    TRANSACTION_SHED,
    UPDATE_WAITED_FOR_PENDING,
    STALE_PARTICIPANT_REFUSED,
    FIRST_TRANSACTION_ABORTED,
    OWNERS_CHANGED,
    OWNERS_KEPT_BY_ABORT,
    HANDLER_UPDATED,
    HANDLER_TRADED,
    HANDLER_TOOK_A_LOCK,
    HANDLER_LEFT_NOTHING,
    FUNCTION_RAN_AGAIN,
    OPTIMISTIC_REFUSAL,
    REMOTE_TRADE,
    REMOTE_TRADE_BY_HANDLER,
    OWN_SESSION_JOINED,
    DELETED,
    RECREATED,
    ATTRIBUTE_SHOWN,
    MAIL_CLAIMED,
    MAIL_CLAIMED_ON_DEMAND,
    MAIL_INTERCEPTED,
    MAIL_REFUSED,
    MAIL_MIGRATED,
    MAIL_MIGRATED_COMPATIBLY,
    MAIL_SENT_TO_OLDER_SERVER,
    MIGRATED,
    MIGRATED_COMPATIBLY,
    NEWER_PROPERTY_CARRIED,
    OLD_SERVER_REFUSED,
    CLOSED_WITH_ALL_SAVED,
    CLOSED_WITH_SOME_UNSAVED,
    OPERATOR_TOOK_A_LOCK,
    ERASED,
    ERASURE_RESUMED,
    LATE_WRITE_AFTER_ERASURE,
    IMPORT_EDITED,
    IMPORT_MOVED_MAIL,
    IMPORT_OVERWROTE,
    IMPORT_RESTORED_MAIL,
    IMPORT_REFUSED_AS_CHANGED,
    IMPORT_WOULD_UNDO,
    IMPORT_KILLED,
    IMPORT_RERUN_AFTER_COMMIT,
    RECORD_PRUNED,
    RECORD_SPARED_BY_PRUNE,
    REPAIRED
  }

  /** Sizes of the run. */
  enum Total {
    SEEDS,
    TRANSACTIONS,
    FAULTS,
    STORAGE_CALLS,
    VIRTUAL_SECONDS
  }

  private final Map<Enum<?>, long[]> counts = new HashMap<>();

  void count(Enum<?> event) {
    count(event, 1);
  }

  void count(Enum<?> event, long times) {
    counts.computeIfAbsent(event, absent -> new long[1])[0] += times;
  }

  long of(Enum<?> event) {
    return counts.getOrDefault(event, new long[1])[0];
  }

  void add(Tally other) {
    other.counts.forEach((event, times) -> count(event, times[0]));
  }

  /** The counts of these enums' constants, by name. */
  String line(Class<?>... kinds) {
    Map<String, Long> named = new TreeMap<>();
    for (Class<?> kind : kinds) {
      counts.keySet().stream().filter(kind::isInstance).forEach(it -> named.put(it.name(), of(it)));
    }
    return named.entrySet().stream()
        .map(count -> count.getKey() + " " + count.getValue())
        .collect(Collectors.joining(", "));
  }
}
