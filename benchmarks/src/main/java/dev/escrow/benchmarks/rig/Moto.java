package dev.escrow.benchmarks.rig;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;

/** moto, the local server for the peers that need TransactWriteItems, which dynalite lacks. */
final class Moto implements AutoCloseable {
  private static final int PATIENCE_SECONDS = 60;

  private final int port;
  private final Process process;

  Moto(String command) throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    try {
      process =
          new ProcessBuilder(command, "-H", "127.0.0.1", "-p", String.valueOf(port))
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
    } catch (IOException e) {
      throw missing(command);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    long start = System.nanoTime();
    while (!listens()) {
      if (!process.isAlive() || Clocks.secondsSince(start) > PATIENCE_SECONDS) {
        close();
        throw missing(command);
      }
      Clocks.sleep(Duration.ofMillis(100));
    }
  }

  URI endpoint() {
    return URI.create("http://127.0.0.1:" + port);
  }

  private boolean listens() {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException notYet) {
      return false;
    }
  }

  private static SetupException missing(String command) {
    return new SetupException(
        """
        This section runs peers on moto, and '%s' did not start. Install it with
          micromamba create -y -p DIR -c conda-forge moto=5.1.22 flask flask-cors
        and add -Dmoto=DIR/bin/moto_server, with an absolute path."""
            .formatted(command));
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
