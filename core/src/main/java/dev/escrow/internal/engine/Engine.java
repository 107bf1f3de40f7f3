package dev.escrow.internal.engine;

import dev.escrow.Policy;
import dev.escrow.Timings;
import dev.escrow.TransactionEnded;
import dev.escrow.internal.client.Monitor;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.lock.LockManager;
import dev.escrow.internal.profile.ProfileOpener;
import dev.escrow.internal.profile.Profiles;
import dev.escrow.internal.profile.Recovery;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.internal.shared.SharedProfiles;
import dev.escrow.internal.tx.TransactionManager;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The parts that run transactions, assembled in the same way for a game server and for an operator.
 */
public record Engine(
    LockManager locks,
    Recovery recovery,
    ProfileOpener opener,
    Profiles profiles,
    TransactionManager transactions,
    SharedProfiles shared) {
  /** Sends nothing until the first lock. Any thread. */
  public static Engine assemble(
      EventLoop loop,
      StorageClient client,
      RandomSource random,
      Monitor monitor,
      Callbacks callbacks,
      Timings timings,
      Supplier<String> serverId,
      boolean stateless,
      @Nullable Policy policy,
      List<Consumer<TransactionEnded>> listeners) {
    var locks = new LockManager(loop, client, random, monitor, timings, serverId, stateless);
    var recovery = new Recovery(loop, random, locks::notifyOfMail);
    var opener = new ProfileOpener(loop, client, random, monitor, callbacks, locks, recovery);
    var profiles = new Profiles(loop, client, callbacks, opener);
    var transactions =
        new TransactionManager(
            loop, client, random, monitor, callbacks, stateless, policy, listeners);
    return new Engine(
        locks,
        recovery,
        opener,
        profiles,
        transactions,
        new SharedProfiles(callbacks, timings, profiles, transactions));
  }
}
