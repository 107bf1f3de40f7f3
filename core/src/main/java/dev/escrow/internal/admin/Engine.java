package dev.escrow.internal.admin;

import dev.escrow.Outcome;
import dev.escrow.Result;
import dev.escrow.error.OutcomeUnknownException;
import dev.escrow.internal.client.Host;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.lock.LockManager;
import dev.escrow.internal.profile.ProfileType;
import dev.escrow.internal.shared.SharedProfiles;
import dev.escrow.internal.tx.Participation;
import dev.escrow.internal.tx.TransactionManager;
import dev.escrow.internal.tx.TransactionPlan;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The servers' transaction engine, assembled for one operator's call. From its first lock until it
 * leaves, the operator beats as a server does, so a crash is recovered from in the same way.
 */
final class Engine {
  private final Host host;
  private final LockManager locks;
  private final TransactionManager transactions;
  private final SharedProfiles shared;

  Engine(Host host) {
    this.host = host;
    this.locks = new LockManager(host, "operator-" + host.random().token());
    this.transactions = new TransactionManager(host, null, List.of());
    this.shared = new SharedProfiles(host, locks, transactions);
  }

  <T> Participation<T> party(Address address, ProfileType<T> source) {
    return shared.party(address, source, host.timings());
  }

  /** Runs a transaction. A server would wait for ever for its outcome, but a command must end. */
  CompletableFuture<Outcome> run(TransactionPlan<?> plan) {
    Duration limit = host.timings().waitLimit().plus(host.timings().txTtl());
    return host.loop()
        .within(
            limit,
            transactions.run(plan).thenApply(Result::outcome),
            () -> new OutcomeUnknownException(null, "storage did not answer; run the call again"));
  }

  /** Withdraws the operator's presence, which frees any lock that is left. */
  CompletableFuture<Void> leave() {
    return locks.leave();
  }
}
