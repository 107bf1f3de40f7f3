package dev.escrow.internal.runtime;

import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells listeners of one subject's events, in order, on the callback executor. Thread-safe. */
public final class Notifier {
  private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);
  private static final int CAPACITY = 100_000;

  private final BoundedExecutor lane;
  private final Object subject;

  public Notifier(Callbacks callbacks, Object subject) {
    this.lane = new BoundedExecutor(callbacks, 1);
    this.subject = subject;
  }

  /** Calls each listener; one that throws is logged. */
  public <L> void tell(String event, List<L> listeners, Consumer<L> call) {
    if (!listeners.isEmpty()) {
      enqueue(event, () -> Callbacks.runListeners(event, subject, listeners, call));
    }
  }

  /** Runs a task after the events before it. */
  public void enqueue(String event, Runnable task) {
    if (lane.backlog() >= CAPACITY) {
      LOG.error("{}: the callback executor is stuck, so '{}' is dropped", subject, event);
    } else {
      lane.execute(task);
    }
  }
}
