package dev.escrow.internal.server;

import dev.escrow.EscrowBuilder;
import dev.escrow.Metrics;
import dev.escrow.Policy;
import dev.escrow.Scheduler;
import dev.escrow.Timings;
import dev.escrow.TransactionEnded;
import dev.escrow.storage.Storage;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** What {@link EscrowBuilder} has gathered. */
public record ServerSettings(
    Storage storage,
    String name,
    Timings timings,
    int maxConcurrentRequests,
    Metrics metrics,
    @Nullable Policy policy,
    @Nullable Executor callbackExecutor,
    @Nullable Scheduler scheduler,
    @Nullable RandomGenerator random,
    List<Consumer<TransactionEnded>> transactionListeners,
    boolean stateless) {}
