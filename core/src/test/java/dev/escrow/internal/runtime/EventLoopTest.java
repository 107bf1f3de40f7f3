package dev.escrow.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EventLoopTest {
  private final EventLoop loop = new EventLoop(null);

  @Test
  void aTaskThatRunsOutOfMemoryMarksTheLoopButDoesNotStopIt() {
    assertThat(loop.problem()).isEmpty();

    loop.execute(
        () -> {
          throw new OutOfMemoryError("thrown by the test");
        });
    loop.submit(Futures::done).join();

    assertThat(loop.problem().orElseThrow()).contains("memory ran out");
  }
}
