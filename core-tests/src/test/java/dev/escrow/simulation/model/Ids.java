package dev.escrow.simulation.model;

import dev.escrow.AbortReason;
import dev.escrow.Outcome;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The rules of transaction ids: each applies at most once, and its retries are told so. */
final class Ids {
  /** A caller takes these for the last word on its offer, so none may hide an earlier commit. */
  private static final Set<AbortReason> VERDICTS =
      EnumSet.of(AbortReason.DECLINED, AbortReason.BODY_FAILED, AbortReason.INVALID_DATA);

  /** An answer that says that some attempt has applied. Only the end of the run can refute it. */
  private record Assertion(String answer, List<Change> candidates) {}

  private final Model model;
  private final Map<String, List<Change>> attempts = new HashMap<>();
  private final List<Assertion> assertions = new ArrayList<>();
  private int prunedInWeek;

  Ids(Model model) {
    this.model = model;
  }

  void attempted(Change change) {
    attempts.computeIfAbsent(change.id, id -> new ArrayList<>()).add(change);
  }

  void pruning(int week) {
    prunedInWeek = week;
  }

  void applied(Change change) {
    for (Change other : attempts.get(change.id)) {
      boolean reused = mayBePruned(other, change.week) || mayBePruned(change, other.week);
      if (other != change && other.isApplied() && !reused) {
        model.fail(Violation.Kind.ID_APPLIED_TWICE, other + " and " + change);
      }
    }
  }

  void refused(Change change, Outcome outcome) {
    if (!(outcome instanceof Outcome.Aborted aborted)) {
      assertApplied(change.id, change + " was a duplicate", it -> it.named.equals(change.named));
    } else if (aborted.reason() == AbortReason.ID_IN_USE) {
      // The ledger forgets an erased participant, so it can no longer say "the same ones".
      boolean forgotten = change.named.stream().anyMatch(model::wasErased);
      assertApplied(
          change.id,
          change + " found its id in use by others",
          it -> forgotten || !it.named.equals(change.named));
    } else if (VERDICTS.contains(aborted.reason())) {
      requireUnused(change.id, change.startedAt, change.week, change + " was " + aborted.reason());
    }
  }

  void assertApplied(String id, String answer, Predicate<Change> fits) {
    List<Change> candidates =
        attempts.get(id).stream()
            .filter(it -> it.ran && it.denial == null && fits.test(it))
            .toList();
    if (candidates.size() == 1) {
      model.apply(candidates.get(0));
    } else {
      assertions.add(new Assertion(answer, candidates));
    }
  }

  void requireUnused(String id, long askedAt, int week, String answer) {
    for (Change earlier : attempts.get(id)) {
      if (earlier.appliedAt < askedAt && !mayBePruned(earlier, week)) {
        model.fail(Violation.Kind.MISSED_REPLAY, answer + ", after " + earlier + " had applied");
      }
    }
  }

  void finish() {
    for (Assertion assertion : assertions) {
      if (assertion.candidates.stream().noneMatch(it -> it.isApplied() || it.mayBeHidden())) {
        model.fail(Violation.Kind.FALSE_ANSWER, assertion.answer + ", but no such attempt applied");
      }
    }
  }

  /** An id is guarded until its record is a week old and is pruned; a receipt, for ever. */
  private boolean mayBePruned(Change attempt, int byWeek) {
    return attempt.kind != Change.Kind.RECEIPT && attempt.week < Math.min(byWeek, prunedInWeek);
  }
}
