package dev.escrow.dynamodb;

import static java.util.concurrent.TimeUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RequestTimersTest {
  private final ScheduledThreadPoolExecutor clients = new ScheduledThreadPoolExecutor(1);
  private final RequestTimers timers = new RequestTimers(clients);
  private final List<String> ran = new ArrayList<>();

  @AfterEach
  void stop() {
    clients.shutdownNow();
  }

  @Test
  void expiringRunsEachTimerThatIsSetOnceWhateverItsDelay() {
    clients.setRemoveOnCancelPolicy(true);
    timers.schedule(() -> ran.add("timeout"), 2, DAYS);
    timers.schedule(() -> ran.add("cancelled"), 1, DAYS).cancel(false);
    timers.schedule(() -> ran.add("backoff"), 1, DAYS);

    timers.expire();
    timers.expire();
    timers.schedule(() -> ran.add("late"), 1, DAYS);

    assertThat(ran).containsExactly("timeout", "backoff", "late");
    assertThat(clients.getQueue()).isEmpty();
  }

  @Test
  void aTimerThatIsNeverDueStaysOutOfTheClientsQueue() {
    timers.schedule(() -> ran.add("timeout"), RequestTimers.FOREVER.toDays(), DAYS);

    assertThat(clients.getQueue()).isEmpty();
    timers.expire();
    assertThat(ran).containsExactly("timeout");
  }
}
