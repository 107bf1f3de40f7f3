package dev.escrow.benchmarks.peers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import org.slf4j.LoggerFactory;

/** The conversation with the benchmark's process. */
final class Lines {
  /** Carries one command out. */
  interface Handler {
    void handle(String line) throws Exception;
  }

  private Lines() {}

  /** Never returns: the peers' own threads would keep the process alive. */
  static void serve(Handler handler) {
    try (BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      System.out.println("ready");
      for (String line; (line = input.readLine()) != null; ) {
        handler.handle(line);
        System.out.println("done");
      }
    } catch (Exception e) {
      LoggerFactory.getLogger(Lines.class).error("A command failed", e);
      System.exit(1);
    }
    System.exit(0);
  }
}
