package dev.escrow.examples.chaos;

import dev.escrow.examples.backend.Pause;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Keeps a number of servers running. One thread. Should this process end without closing it, every
 * server wakes if it is paused, finds its input closed, and halts.
 */
final class Fleet implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final URI endpoint;
  private final Books books;
  private final List<ServerProcess> servers = new ArrayList<>();

  Fleet(URI endpoint, Books books, int size) {
    this.endpoint = endpoint;
    this.books = books;
    for (int i = 0; i < size; i++) {
      servers.add(new ServerProcess(endpoint, books));
    }
  }

  /** Lets the servers run for at least this long, and returns one that is in mid-trade. */
  ServerProcess victimAfter(Duration calm, Random random) {
    long start = System.nanoTime();
    while (System.nanoTime() - start < PATIENCE.toNanos()) {
      servers.forEach(ServerProcess::tend);
      List<ServerProcess> trading = servers.stream().filter(ServerProcess::isTrading).toList();
      if (System.nanoTime() - start >= calm.toNanos() && !trading.isEmpty()) {
        return trading.get(random.nextInt(trading.size()));
      }
      Pause.of(Duration.ofMillis(20));
    }
    throw new IllegalStateException("no server has traded for two minutes");
  }

  /** Kills a server, starts another, and returns how many trades the first left unanswered. */
  int replace(ServerProcess victim) {
    int unanswered = victim.kill();
    servers.set(servers.indexOf(victim), new ServerProcess(endpoint, books));
    return unanswered;
  }

  @Override
  public void close() {
    servers.forEach(ServerProcess::kill);
  }
}
