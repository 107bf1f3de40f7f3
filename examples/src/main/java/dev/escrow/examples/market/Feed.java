package dev.escrow.examples.market;

import dev.escrow.examples.backend.GameServer;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Step;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sorts the servers' storage calls into the latest activities, by the keys that they touch.
 * Thread-safe.
 */
final class Feed {
  private static final int MOST_ACTIVITIES = 20;

  private record Draft(Call.Attempt attempt, Activity activity) {}

  private final Deque<Activity> newestFirst = new ArrayDeque<>();
  private final Map<Subject.Holder, Draft> unsettled = new HashMap<>();
  private @Nullable Activity takeover;
  private long opened;

  /** Whether a call prepares or decides the transaction with this id. */
  static boolean belongsTo(Call call, String id) {
    return call.attempt()
        .filter(attempt -> attempt.journal().equals(Call.journalOf(id)))
        .isPresent();
  }

  /** Starts an activity, which gets the calls on these subjects until a later one claims them. */
  synchronized Activity open(String title, GameServer server, Collection<Subject> subjects) {
    Activity activity = new Activity(++opened, title, server.name(), Set.copyOf(subjects));
    newestFirst.addFirst(activity);
    if (newestFirst.size() > MOST_ACTIVITIES) {
      newestFirst.removeLast();
    }
    return activity;
  }

  /** As {@link #open}; it also gets the calls that watch a heartbeat or delete one. */
  synchronized Activity openTakeover(
      String title, GameServer server, Collection<Subject> subjects) {
    takeover = open(title, server, subjects);
    return takeover;
  }

  synchronized void closeTakeover() {
    takeover = null;
  }

  synchronized List<MarketState.Trace> traces() {
    return newestFirst.stream().map(Activity::trace).toList();
  }

  synchronized void observe(GameServer server, Call call) {
    if (call.step().isRoutine() || call.step() == Step.VERIFY || goesIdle(server, call)) {
      return;
    }
    Optional<Call.Attempt> draft = call.attempt();
    Activity activity = ownerOf(call, draft);
    if (activity != null) {
      draft.ifPresent(activity::saw);
      activity.add(new Observed(call, server, trackSettling(call, draft, activity)));
    }
  }

  /** A server that has held no lock for a while deletes its own heartbeat. That is no takeover. */
  private static boolean goesIdle(GameServer server, Call call) {
    return call.step() == Step.RETIRE
        && call.server().equals(Optional.of(server.game().escrow().serverId()));
  }

  private @Nullable Activity ownerOf(Call call, Optional<Call.Attempt> draft) {
    Optional<Activity> owner =
        switch (call.step()) {
          case WATCH, RETIRE -> Optional.ofNullable(takeover);
          // A journal record that nobody announced is that of a player opening mail.
          case PREPARE ->
              draft
                  .flatMap(attempt -> touching(Subject.transaction(attempt)))
                  .or(() -> call.profile().flatMap(id -> touching(Subject.inbox(id.key()))));
          case READ -> call.profile().flatMap(id -> touching(new Subject.Holder(id, false)));
          default -> touching(Subject.of(call));
        };
    return owner.orElse(newestFirst.peekFirst());
  }

  private Optional<Activity> touching(Subject subject) {
    return newestFirst.stream().filter(activity -> activity.touches(subject)).findFirst();
  }

  /** A draft is settled by its profile's next write. Says whether this is one's own activity's. */
  private boolean trackSettling(Call call, Optional<Call.Attempt> draft, Activity activity) {
    boolean writesData = Set.of(Step.PREPARE, Step.SAVE, Step.RELEASE).contains(call.step());
    if (!writesData || call.fault().equals(Fault.CRASH_BEFORE)) {
      return false;
    }
    Subject.Holder holder = (Subject.Holder) Subject.of(call);
    Draft before = unsettled.remove(holder);
    boolean settles = before != null && !draft.equals(Optional.of(before.attempt));
    boolean own = before != null && settles && before.activity.equals(activity) && draft.isEmpty();
    if (before != null && settles) {
      before.activity.settled(holder, own);
    }
    if (draft.isPresent()) {
      unsettled.put(holder, new Draft(draft.get(), activity));
      activity.awaitsSettle(holder);
    }
    return own;
  }
}
