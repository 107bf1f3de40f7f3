package dev.escrow.examples.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.examples.Run;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("It counts the child processes, and other tests start some too")
@Timeout(300)
class ChaosIT {
  @Test
  void killedAndPausedServersConserveEverythingAndLeaveNoProcess() {
    List<ProcessHandle> before = ProcessHandle.current().descendants().toList();

    Run run = Run.of("chaos", "--kills=3", "--servers=3");

    assertThat(run.output()).contains("kills 3/3", "pauses 2 (1 past takeover)", "Audit passed");
    assertThat(run.output())
        .containsPattern("[1-9]\\d* between two servers, and [1-9]\\d* by stateless servers");
    assertThat(run.exit()).isZero();
    assertThat(ProcessHandle.current().descendants().toList()).isSubsetOf(before);
  }
}
