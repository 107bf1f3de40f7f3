package dev.escrow.examples.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A {@link Worker} as its supervisor sees it. Signals go to its process id alone. Thread-safe. */
final class ServerProcess {
  /**
   * Stops a process until this shell's input closes. That also happens if the supervisor is killed,
   * so no server is ever left frozen.
   */
  private static final String FREEZE =
      "trap '' INT TERM HUP; kill -STOP \"$0\" || exit; read line; kill -CONT \"$0\"";

  /** A server is spared until then, so that even on a slow machine it has a past to damage. */
  private static final int WARM_UP_COMMITS = 15;

  private static final Duration BUSY_AFTER_COMMIT = Duration.ofMillis(150);

  private final Process process;
  private final CompletableFuture<Void> drained;
  private final AtomicInteger inFlight = new AtomicInteger();
  private volatile long busyUntil = System.nanoTime();
  private @Nullable Process freezer;
  private long thawAt;

  ServerProcess(URI endpoint, Books books) {
    process =
        start(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Xmx256m",
            // Waking to find its locks gone is an error in a real game, and the point here.
            "-Dorg.slf4j.simpleLogger.log.dev.escrow.internal.session.Session=off",
            "--enable-native-access=ALL-UNNAMED",
            "-Dsun.misc.unsafe.memory.access=allow",
            "-cp",
            System.getProperty("java.class.path"),
            Worker.class.getName(),
            endpoint.toString());
    drained = CompletableFuture.runAsync(() -> listen(books), task -> new Thread(task).start());
  }

  private void listen(Books books) {
    int commits = 0;
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        Report report = Report.parse(line);
        books.record(report);
        switch (report.kind()) {
          case JOINED -> {}
          case BEGUN -> inFlight.incrementAndGet();
          case COMMITTED, DUPLICATE, ABORTED -> inFlight.decrementAndGet();
        }
        if (report.kind() == Report.Kind.COMMITTED && ++commits >= WARM_UP_COMMITS) {
          busyUntil = System.nanoTime() + BUSY_AFTER_COMMIT.toNanos();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read a server's reports: " + e.getMessage(), e);
    }
  }

  /** Whether it is running, has just committed a trade, and has another under way. */
  synchronized boolean isTrading() {
    return freezer == null && System.nanoTime() - busyUntil < 0 && inFlight.get() > 0;
  }

  /** Sends SIGSTOP. A later {@link #tend} sends SIGCONT. */
  synchronized void pause(Duration time) {
    freezer = start("sh", "-c", FREEZE, Long.toString(process.pid()));
    thawAt = System.nanoTime() + time.toNanos();
  }

  /** Ends a pause that is over, and fails if the server has ended by itself. */
  synchronized void tend() {
    if (drained.isDone()) {
      drained.join();
      throw new IllegalStateException("server " + process.pid() + " ended without being killed");
    }
    if (System.nanoTime() - thawAt >= 0) {
      thaw();
    }
  }

  /** Sends SIGKILL, reads its last reports, and returns how many trades it left unanswered. */
  synchronized int kill() {
    try {
      thaw();
    } finally {
      // Process.destroyForcibly would close the pipe too, with reports still in it.
      process.toHandle().destroyForcibly();
    }
    process.onExit().join();
    drained.join();
    return inFlight.get();
  }

  private void thaw() {
    if (freezer == null) {
      return;
    }
    try {
      freezer.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    int exit = freezer.onExit().join().exitValue();
    freezer = null;
    if (exit != 0 && process.isAlive()) {
      throw new IllegalStateException("cannot pause server " + process.pid());
    }
  }

  private static Process start(String... command) {
    try {
      return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }
}
