package dev.escrow.simulation.model;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One session: it runs its updates in order, keeps each of its changes in memory, and a save covers
 * its earlier updates.
 */
public final class Timeline {
  private final Model model;
  private final List<Change> updates = new ArrayList<>();
  private @Nullable Revision latest;
  private @Nullable Change lastRun;

  public Timeline(Model model, Wallet loaded) {
    this.model = model;
    this.latest = model.revisionOf(loaded);
  }

  /** Starts an update that will be accepted if its function runs. */
  public Change update() {
    Change update = model.begin(Change.Kind.UPDATE);
    updates.add(update);
    return update;
  }

  /** How many updates have been asked for. */
  public int updates() {
    return updates.size();
  }

  /** Checks that an update's function runs after those of the updates before it. */
  public void runs(Change update) {
    if (lastRun != null && lastRun.number >= update.number) {
      model.fail(Violation.Kind.LOST_UPDATE, update + " ran after " + lastRun);
    }
    lastRun = update;
  }

  /** Checks a value that the session has handed to the game. */
  public void shows(Wallet value) {
    if (latest != null && !latest.leadsTo(model.revisionOf(value))) {
      model.fail(Violation.Kind.LOST_UPDATE, "a session had " + latest + ", and then " + value);
    }
  }

  /** Notes a value that the session has accepted. */
  public void holds(Wallet value) {
    Revision held = model.revisionOf(value);
    if (latest == null || (held != null && held.depth > latest.depth)) {
      latest = held;
    }
  }

  /** Notes the promise that this many updates are durable, unless they were refused. */
  public void saved(int count) {
    for (Change update : updates.subList(0, count)) {
      if (update.ran) {
        model.apply(update);
      } else {
        model.deny(update, "left out of a later save");
      }
    }
  }
}
