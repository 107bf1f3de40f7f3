package dev.escrow.internal.admin;

import static java.util.Objects.requireNonNull;

import dev.escrow.Metrics;
import dev.escrow.ProfileId;
import dev.escrow.Timings;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Erasure;
import dev.escrow.admin.Finding;
import dev.escrow.admin.HistoryPage;
import dev.escrow.admin.Imported;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.admin.ProfileStatus;
import dev.escrow.admin.Pruning;
import dev.escrow.admin.Unlocked;
import dev.escrow.internal.async.Dice;
import dev.escrow.internal.async.Futures;
import dev.escrow.internal.async.Loop;
import dev.escrow.internal.io.Call;
import dev.escrow.internal.io.Host;
import dev.escrow.internal.record.Address;
import dev.escrow.internal.record.Journal;
import dev.escrow.internal.record.Link;
import dev.escrow.internal.text.Texts;
import dev.escrow.storage.Storage;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Admin}. It checks arguments and starts jobs. Thread-safe. */
public final class Operator implements Admin {
  private static final int MOST_ENTRIES = 1_000;
  private static final int CONCURRENT_REQUESTS = 32;

  /** About 40 MB of keys and versions. */
  private static final int PRUNE_BATCH = 250_000;

  private final Storage storage;
  private final Loop loop;
  private final Dice dice;
  private final Timings timings;
  private final LongConsumer progress;

  /** Loop only. */
  private boolean verified;

  public Operator(Storage storage, Loop loop, Dice dice, Timings timings, LongConsumer progress) {
    this.storage = storage;
    this.loop = loop;
    this.dice = dice;
    this.timings = timings;
    this.progress = progress;
  }

  @Override
  public Admin dryRun() {
    return new Operator(new DryStorage(storage), loop, dice, timings, progress);
  }

  @Override
  public CompletableFuture<Optional<ProfileStatus>> show(ProfileId profile) {
    check(profile);
    return run(
        job ->
            Stored.read(job.host(), Address.profile(profile))
                .thenCombine(
                    Stored.read(job.host(), Address.inboxOf(profile)), Stored::statusWith));
  }

  @Override
  public CompletableFuture<HistoryPage> history(
      ProfileId profile, int limit, @Nullable String cursor) {
    return historyAt(Address.profile(check(profile)), limit, cursor);
  }

  @Override
  public CompletableFuture<HistoryPage> inboxHistory(
      ProfileId profile, int limit, @Nullable String cursor) {
    return historyAt(Address.inboxOf(check(profile)), limit, cursor);
  }

  @Override
  public CompletableFuture<Optional<LedgerEntry>> transaction(String id) {
    String partition = Journal.partitionOfTransaction(Texts.requireKey(id, "id"));
    return run(job -> new Ledger(job).entry(partition));
  }

  @Override
  public CompletableFuture<Optional<LedgerEntry>> receipt(String id) {
    String partition = Journal.partitionOfReceipt(Texts.requireKey(id, "id"));
    return run(job -> new Ledger(job).entry(partition));
  }

  @Override
  public CompletableFuture<Long> export(ProfileId profile, OutputStream json) {
    check(profile);
    return exportTo(json, exporter -> exporter.profile(profile));
  }

  @Override
  public CompletableFuture<Long> exportOwner(String owner, OutputStream json) {
    Texts.requireKey(owner, "owner");
    return exportTo(json, exporter -> exporter.owner(owner));
  }

  @Override
  public CompletableFuture<Long> exportStore(String store, OutputStream json) {
    Texts.requireName(store, "store name");
    return exportTo(json, exporter -> exporter.store(store));
  }

  @Override
  public CompletableFuture<Void> importFrom(
      Callable<InputStream> file, boolean overwrite, Consumer<Imported> results) {
    requireNonNull(file, "file");
    requireNonNull(results, "results");
    return run(job -> new Importer(job, overwrite, results).run(file));
  }

  @Override
  public CompletableFuture<Erasure> erase(ProfileId profile) {
    check(profile);
    return run(job -> Eraser.ofProfile(job, profile));
  }

  @Override
  public CompletableFuture<Erasure> eraseOwner(String owner) {
    Texts.requireKey(owner, "owner");
    return run(job -> Eraser.ofOwner(job, owner));
  }

  @Override
  public CompletableFuture<Unlocked> unlock(ProfileId profile, boolean force) {
    check(profile);
    return run(job -> new Unlocking(job, Address.profile(profile)).run(force));
  }

  @Override
  public CompletableFuture<Pruning> prune(Duration olderThan) {
    return prune(olderThan, PRUNE_BATCH);
  }

  /** As {@link #prune(Duration)}, remembering about this many records at a time. */
  public CompletableFuture<Pruning> prune(Duration olderThan, int batchSize) {
    if (olderThan.compareTo(SHORTEST_RETENTION) < 0) {
      throw new IllegalArgumentException(
          "only records older than " + SHORTEST_RETENTION.toDays() + " days can be pruned safely");
    }
    return run(job -> new Pruner(job, olderThan, batchSize).run());
  }

  @Override
  public CompletableFuture<Long> check(Consumer<Finding> findings) {
    return dryRun().repair(findings);
  }

  @Override
  public CompletableFuture<Long> repair(Consumer<Finding> findings) {
    requireNonNull(findings, "findings");
    return run(
        job ->
            new Inspection(job, findings, true)
                .run(page -> Futures.done())
                .thenApply(done -> job.scanned()));
  }

  private CompletableFuture<HistoryPage> historyAt(
      Address address, int limit, @Nullable String cursor) {
    if (limit < 1 || limit > MOST_ENTRIES) {
      throw new IllegalArgumentException(
          "the limit must be from 1 to " + MOST_ENTRIES + ", not " + limit);
    }
    if (cursor == null) {
      return run(job -> new Ledger(job).history(address, limit));
    }
    Link from = Ledger.parseCursor(cursor);
    return run(job -> new Ledger(job).history(address, limit, from));
  }

  private CompletableFuture<Long> exportTo(
      OutputStream json, Function<Exporter, CompletableFuture<Long>> export) {
    requireNonNull(json, "json");
    return run(job -> export.apply(new Exporter(job, json)));
  }

  private static ProfileId check(ProfileId profile) {
    Texts.requireName(profile.store(), "store name");
    Texts.requireKey(profile.key(), "key");
    return profile;
  }

  /** Conditions mean no more to an operator than to a server, on a table that is unfit. */
  private CompletableFuture<Void> verify(Job job) {
    return verified ? Futures.done() : job.send(Call.verify()).thenRun(() -> verified = true);
  }

  /** Answers only when the job's background work has ended too, so that a process may exit. */
  private <R> CompletableFuture<R> run(Function<Job, CompletableFuture<R>> work) {
    Host host = new Host(storage, loop, dice, null, timings, new Metrics() {}, CONCURRENT_REQUESTS);
    Job job = new Job(host, progress, storage instanceof DryStorage);
    return host.callbacks()
        .deliver(
            loop.submit(
                () -> {
                  CompletableFuture<R> result = verify(job).thenCompose(fit -> work.apply(job));
                  return Futures.ended(result)
                      .thenCompose(ended -> host.inFlight().idle())
                      .thenCompose(idle -> result);
                }));
  }
}
