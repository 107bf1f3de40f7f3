package dev.escrow.internal.client;

import static java.util.Objects.requireNonNull;

import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.RandomSource;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * How long to leave a partition alone after it has failed. DynamoDB throttles each partition by
 * itself, and its writes apart from its reads, so all of a server's calls there back off together
 * and no other call does.
 */
final class Backoff {
  private static final int LONGEST_PAUSE_IN_BASES = 10;
  private static final int CAPACITY = 10_000;

  private record Target(String partition, boolean writes) {}

  private record Pause(int rounds, long until) {}

  private final EventLoop loop;
  private final RandomSource random;
  private final Map<Target, Pause> pauses = new LinkedHashMap<>();

  Backoff(EventLoop loop, RandomSource random) {
    this.loop = loop;
    this.random = random;
  }

  /** How long a new call should wait before its first try. */
  Duration remaining(StorageCall<?> call) {
    Pause pause = pauses.isEmpty() ? null : pauses.get(targetOf(call));
    return Duration.ofNanos(pause == null ? 0 : Math.max(0, pause.until - loop.now()));
  }

  void succeeded(StorageCall<?> call) {
    if (!pauses.isEmpty()) {
      pauses.remove(targetOf(call));
    }
  }

  /** Returns the pause before the call's next try. Calls that fail together count as one round. */
  Duration failed(StorageCall<?> call, long tries, Duration base) {
    Pause last = pauses.remove(targetOf(call));
    long sinceLast = last == null ? Long.MAX_VALUE : loop.now() - last.until;
    boolean continues = last != null && sinceLast < base.toNanos();
    int rounds =
        (int)
            Math.min(
                5,
                Math.max(
                    tries, !continues ? 1 : requireNonNull(last).rounds + (sinceLast < 0 ? 0 : 1)));
    Duration pause =
        random.jitter(base.multipliedBy(Math.min(LONGEST_PAUSE_IN_BASES, 1 << (rounds - 1))), 0.5);
    pauses.put(targetOf(call), new Pause(rounds, loop.now() + pause.toNanos()));
    if (pauses.size() > CAPACITY) {
      pauses.remove(pauses.keySet().iterator().next());
    }
    return pause;
  }

  private static Target targetOf(StorageCall<?> call) {
    return new Target(call.key().partition(), call.writes());
  }
}
