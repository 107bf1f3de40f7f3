package dev.escrow.examples.market;

import dev.escrow.ProfileId;
import dev.escrow.examples.audit.World;
import dev.escrow.examples.backend.GameServer;
import dev.escrow.internal.record.Address;
import dev.escrow.internal.record.Content;
import dev.escrow.internal.record.Head;
import dev.escrow.internal.record.Journal;
import dev.escrow.internal.record.Link;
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
 * Sorts the servers' storage calls into the latest activities, by the keys that they touch. It
 * shows the protocol's insides, so it reads Escrow's internal records, which a game never needs to.
 * Thread-safe.
 */
final class Feed {
  private static final int MOST_ACTIVITIES = 20;

  private record Draft(Link link, Activity activity) {}

  private final Deque<Activity> newestFirst = new ArrayDeque<>();
  private final Map<Address, Draft> unsettled = new HashMap<>();
  private @Nullable Activity takeover;
  private long opened;

  static String player(String name) {
    return Address.profile(new ProfileId("players", name)).partition();
  }

  static String inbox(String name) {
    return Address.inboxOf(new ProfileId("players", name)).partition();
  }

  static String guild() {
    return Address.profile(new ProfileId("guilds", World.GUILD)).partition();
  }

  static String transaction(String id) {
    return Journal.partitionOfTransaction(id);
  }

  /** Whether a call prepares or decides the transaction with this id. */
  static boolean belongsTo(Call call, String id) {
    return draftIn(call).map(Link::journal).orElse(call.key().partition()).equals(transaction(id));
  }

  /** Starts an activity, which gets the calls on these partitions until a later one claims them. */
  synchronized Activity open(String title, GameServer server, Collection<String> partitions) {
    Activity activity = new Activity(++opened, title, server.name(), Set.copyOf(partitions));
    newestFirst.addFirst(activity);
    if (newestFirst.size() > MOST_ACTIVITIES) {
      newestFirst.removeLast();
    }
    return activity;
  }

  /** As {@link #open}; it also gets the calls that watch a heartbeat or delete one. */
  synchronized Activity openTakeover(
      String title, GameServer server, Collection<String> partitions) {
    takeover = open(title, server, partitions);
    return takeover;
  }

  synchronized void closeTakeover() {
    takeover = null;
  }

  synchronized List<MarketState.Trace> traces() {
    return newestFirst.stream().map(Activity::trace).toList();
  }

  synchronized void observe(GameServer server, Call call) {
    if (call.step().isRoutine() || call.step() == Step.VERIFY) {
      return;
    }
    Optional<Link> draft = draftIn(call);
    Activity activity = ownerOf(call, draft);
    if (activity != null) {
      draft.ifPresent(activity::saw);
      activity.add(new Observed(call, server, trackSettling(call, draft, activity)));
    }
  }

  private @Nullable Activity ownerOf(Call call, Optional<Link> draft) {
    Optional<Activity> owner =
        switch (call.step()) {
          case WATCH, RETIRE -> Optional.ofNullable(takeover);
          // A journal record that nobody announced is that of a player opening mail.
          case PREPARE ->
              draft
                  .flatMap(link -> touching(link.journal()))
                  .or(() -> call.profile().flatMap(id -> touching(inbox(id.key()))));
          case READ -> call.profile().flatMap(id -> touching(Address.profile(id).partition()));
          default -> touching(call.key().partition());
        };
    return owner.orElse(newestFirst.peekFirst());
  }

  private Optional<Activity> touching(String partition) {
    return newestFirst.stream().filter(activity -> activity.touches(partition)).findFirst();
  }

  /** A draft is settled by its profile's next write. Says whether this is one's own activity's. */
  private boolean trackSettling(Call call, Optional<Link> draft, Activity activity) {
    boolean writesData = Set.of(Step.PREPARE, Step.SAVE, Step.RELEASE).contains(call.step());
    if (!writesData || call.fault().equals(Fault.CRASH_BEFORE)) {
      return false;
    }
    Address address = Address.parse(call.key().partition()).orElseThrow();
    Draft before = unsettled.remove(address);
    boolean settles = before != null && !draft.equals(Optional.of(before.link));
    boolean own = before != null && settles && before.activity.equals(activity) && draft.isEmpty();
    if (before != null && settles) {
      before.activity.settled(address, own);
    }
    if (draft.isPresent()) {
      unsettled.put(address, new Draft(draft.get(), activity));
      activity.awaitsSettle(address);
    }
    return own;
  }

  private static Optional<Link> draftIn(Call call) {
    return call.item()
        .filter(item -> item.key().sort().equals(Address.HEAD))
        .flatMap(
            item -> Address.parse(item.key().partition()).map(address -> Head.parse(address, item)))
        .map(head -> head.content().pending())
        .map(Content.Pending::link);
  }
}
