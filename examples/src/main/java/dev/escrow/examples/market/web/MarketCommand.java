package dev.escrow.examples.market.web;

import static java.util.Objects.requireNonNull;

import dev.escrow.examples.backend.Backend;
import dev.escrow.examples.market.Market;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Serves the market until the process is stopped. Runs on the calling thread. */
@Command(name = "market", description = "A market that you can watch and break, as a web page.")
public final class MarketCommand implements Callable<Integer> {
  @Spec @Nullable CommandSpec spec;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The port on 127.0.0.1. By default, any free one.")
  int port;

  @Override
  public Integer call() throws InterruptedException {
    CommandLine command = requireNonNull(spec).commandLine();
    if (port < 0 || port > 65_535) {
      throw new ParameterException(command, "--port must be from 0 to 65535.");
    }
    try (Backend backend = Backend.local(command.getOut());
        Market market = new Market(backend.storage());
        MarketSite site = new MarketSite(market, port)) {
      command
          .getOut()
          .printf(
              "The market is open at %s on %s.%nCtrl-C closes it.%n",
              site.address(), backend.name());
      Thread.currentThread().join();
      return 0;
    }
  }
}
