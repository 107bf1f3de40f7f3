package dev.escrow;

import static java.util.Objects.requireNonNull;

import dev.escrow.internal.compression.CompressionCheck;
import dev.escrow.internal.server.Server;
import dev.escrow.internal.server.ServerSettings;
import dev.escrow.internal.text.Texts;
import dev.escrow.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Settings for a server. All are optional. Not thread-safe. */
public final class EscrowBuilder {
  private final Storage storage;
  private String serverName = "server";
  private Timings timings = Timings.defaults();
  private int maxConcurrentRequests = 40;
  private boolean stateless;
  private Metrics metrics = new Metrics() {};
  private final List<Consumer<TransactionEnded>> transactionListeners = new ArrayList<>();
  private @Nullable Policy policy;
  private @Nullable Executor callbackExecutor;
  private @Nullable Scheduler scheduler;
  private @Nullable RandomGenerator random;

  EscrowBuilder(Storage storage) {
    this.storage = requireNonNull(storage, "storage");
  }

  /** The readable start of {@link Escrow#serverId()}, spelled like a store's name. */
  public EscrowBuilder serverName(String name) {
    this.serverName = Texts.requireName(name, "server name");
    return this;
  }

  /**
   * Makes this a server for a request handler, which may be frozen as soon as it answers. It has no
   * sessions, no beat and no polling, and nothing is in flight once a call's future has completed,
   * except after {@link Outcome.Pending} or a timeout. Its functions and bodies may run more than
   * once, though each call still applies at most once.
   */
  public EscrowBuilder stateless() {
    this.stateless = true;
    return this;
  }

  /** Checks every paid transaction against this policy. Without one, nothing is checked. */
  public EscrowBuilder policy(Policy policy) {
    this.policy = requireNonNull(policy, "policy");
    return this;
  }

  /** Where futures complete and listeners run, such as the game's own thread. */
  public EscrowBuilder callbackExecutor(Executor executor) {
    this.callbackExecutor = requireNonNull(executor, "executor");
    return this;
  }

  /** Intervals, deadlines and the retry budget. */
  public EscrowBuilder timings(Timings timings) {
    this.timings = requireNonNull(timings, "timings");
    return this;
  }

  /**
   * How many storage calls may be in flight, 40 by default. Keep it ten below the client's
   * connection pool (50 in the AWS SDK), so that this server's beats always find a connection.
   */
  public EscrowBuilder maxConcurrentRequests(int requests) {
    if (requests < 1) {
      throw new IllegalArgumentException("maxConcurrentRequests must be positive: " + requests);
    }
    this.maxConcurrentRequests = requests;
    return this;
  }

  /** Where measurements go. */
  public EscrowBuilder metrics(Metrics metrics) {
    this.metrics = requireNonNull(metrics, "metrics");
    return this;
  }

  /**
   * Adds a listener that hears the outcome of every transaction that began, which leaves out one
   * that was refused before its body for a bad argument, an inactive profile, overload or the
   * policy. After {@link Outcome.Pending} it hears of that transaction again, with the resolution.
   */
  public EscrowBuilder onTransactionEnded(Consumer<TransactionEnded> listener) {
    transactionListeners.add(requireNonNull(listener, "listener"));
    return this;
  }

  /** Replaces the clock and the threads, as tests in virtual time do. */
  public EscrowBuilder scheduler(Scheduler scheduler) {
    this.scheduler = requireNonNull(scheduler, "scheduler");
    return this;
  }

  /** Replaces the source of tokens and jitter. Two servers must never share a seed. */
  public EscrowBuilder random(RandomGenerator random) {
    this.random = requireNonNull(random, "random");
    return this;
  }

  /**
   * Builds the server.
   *
   * @throws IllegalStateException with the remedy, if compression does not work in this process
   */
  public Escrow build() {
    CompressionCheck.run();
    return new Server(
        new ServerSettings(
            storage,
            serverName,
            timings,
            maxConcurrentRequests,
            metrics,
            policy,
            callbackExecutor,
            scheduler,
            random,
            List.copyOf(transactionListeners),
            stateless));
  }
}
