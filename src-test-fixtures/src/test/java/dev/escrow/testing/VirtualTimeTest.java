package dev.escrow.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class VirtualTimeTest {
  private static final Duration SECOND = Duration.ofSeconds(1);
  private final VirtualTime time = new VirtualTime();
  private final List<String> ran = new ArrayList<>();

  @Test
  void tasksRunByTimeThenInTheOrderGiven() {
    time.schedule(SECOND.multipliedBy(2), () -> ran.add("too late"));
    time.schedule(SECOND, () -> ran.add("first"));
    time.schedule(SECOND, () -> ran.add("cancelled")).run();
    time.schedule(SECOND, () -> ran.add("second"));
    time.execute(() -> ran.add("now"));
    assertThat(ran).isEmpty();
    time.advance(SECOND);
    assertThat(ran).containsExactly("now", "first", "second");
    assertThat(time.nanoTime()).isEqualTo(SECOND.toNanos());
  }

  @Test
  void aTaskMayWaitAndTimeNeverGoesBack() {
    CompletableFuture<String> later = new CompletableFuture<>();
    time.schedule(SECOND.multipliedBy(5), () -> later.complete("done"));
    time.execute(() -> ran.add(time.await(later)));
    time.advance(SECOND);
    assertThat(ran).containsExactly("done");
    assertThat(time.nanoTime()).isEqualTo(5 * SECOND.toNanos());
  }

  @Test
  void aWaitThatNeverEndsFails() {
    assertThatThrownBy(() -> time.await(new CompletableFuture<>())).hasMessageContaining("an hour");
  }

  @Test
  void anEscapedExceptionCannotBeSwallowed() {
    RuntimeException bug = new IllegalStateException("bug");
    time.execute(() -> assertThatThrownBy(() -> time.advance(SECOND)));
    time.execute(
        () -> {
          throw bug;
        });
    assertThatThrownBy(() -> time.advance(SECOND)).isInstanceOf(AssertionError.class).hasCause(bug);
  }

  @Test
  void aPausedMachineCatchesUpAndAKilledOneNeverDoes() {
    Machine machine = new Machine(time, 0);
    machine.schedule(SECOND, () -> ran.add("first"));
    machine.schedule(SECOND.multipliedBy(3), () -> ran.add("second"));
    machine.pause();
    time.advance(SECOND.multipliedBy(2));
    assertThat(ran).isEmpty();
    machine.resume();
    time.advance(Duration.ZERO);
    machine.kill();
    time.advance(SECOND.multipliedBy(2));
    assertThat(ran).containsExactly("first");
    assertThatThrownBy(() -> machine.beforeBlockingOn(new CompletableFuture<>()))
        .hasMessageContaining("killed");
  }

  @Test
  void skewMovesOnlyTheWallClock() {
    Machine machine = new Machine(time, 0);
    machine.skew(SECOND);
    assertThat(machine.now()).isEqualTo(time.now().plus(SECOND));
    assertThat(machine.nanoTime()).isZero();
  }
}
