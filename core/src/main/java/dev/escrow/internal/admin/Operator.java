package dev.escrow.internal.admin;

import static java.util.Objects.requireNonNull;

import dev.escrow.ProfileId;
import dev.escrow.Undo;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Erasure;
import dev.escrow.admin.ErasurePlan;
import dev.escrow.admin.Finding;
import dev.escrow.admin.HistoryPage;
import dev.escrow.admin.ImportPlan;
import dev.escrow.admin.Imported;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.admin.Overwrite;
import dev.escrow.admin.Owner;
import dev.escrow.admin.PastProfile;
import dev.escrow.admin.ProfileStatus;
import dev.escrow.admin.Pruning;
import dev.escrow.admin.RestoreOptions;
import dev.escrow.admin.Restored;
import dev.escrow.admin.TableRestore;
import dev.escrow.admin.Trail;
import dev.escrow.admin.UnlockPlan;
import dev.escrow.admin.Unlocked;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.format.Lock;
import dev.escrow.internal.history.Quantities;
import dev.escrow.internal.history.Undoer;
import dev.escrow.internal.profile.ProfileType;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.text.Texts;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Admin}. It checks arguments and starts jobs. Thread-safe. */
public final class Operator implements Admin {
  private static final int MOST_ENTRIES = 1_000;

  /** About 40 MB of keys and versions. */
  private static final int PRUNE_BATCH = 250_000;

  private final OperatorSettings settings;
  private final AtomicBoolean verified = new AtomicBoolean();

  public Operator(OperatorSettings settings) {
    this.settings = settings;
  }

  @Override
  public Operator dryRun() {
    return new Operator(settings.dry());
  }

  @Override
  public CompletableFuture<Optional<ProfileStatus>> show(ProfileId profile) {
    check(profile);
    return run(
        job ->
            ProfileAndInbox.read(job, profile)
                .thenApply(it -> it.profile().statusWith(it.inbox())));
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
  public CompletableFuture<Trail> find(ProfileId profile, String text) {
    return search(check(profile), new Mention(text), false);
  }

  @Override
  public CompletableFuture<Trail> follow(ProfileId profile, String text) {
    return search(check(profile), new Mention(text), true);
  }

  @Override
  public CompletableFuture<Optional<LedgerEntry>> transaction(String id) {
    return entryIn(Journal.partitionOfTransaction(Texts.requireKey(id, "id")));
  }

  @Override
  public CompletableFuture<Optional<LedgerEntry>> receipt(String id) {
    return entryIn(Journal.partitionOfReceipt(Texts.requireKey(id, "id")));
  }

  @Override
  public CompletableFuture<Long> export(ProfileId profile, OutputStream json) {
    check(profile);
    return exportTo(json, exporter -> exporter.profile(profile));
  }

  @Override
  public CompletableFuture<Long> exportOwner(Owner owner, OutputStream json) {
    requireNonNull(owner, "owner");
    return exportTo(json, exporter -> exporter.owner(owner));
  }

  @Override
  public CompletableFuture<Long> exportStore(String store, OutputStream json) {
    Texts.requireName(store, "store name");
    return exportTo(json, exporter -> exporter.store(store));
  }

  @Override
  public CompletableFuture<Void> importFrom(
      Callable<InputStream> file, Overwrite overwrite, Consumer<Imported> results) {
    Importer.Request request = new Importer.Request(file, overwrite);
    requireNonNull(results, "results");
    return run(job -> new Importer(job, request, results).run(null));
  }

  @Override
  public CompletableFuture<ImportPlan> planImport(
      Callable<InputStream> file, Overwrite overwrite, Consumer<Imported> preview) {
    Importer.Request request = new Importer.Request(file, overwrite);
    requireNonNull(preview, "preview");
    return dryRun()
        .run(
            job ->
                new Importer(job, request, preview).preview().thenApply(it -> planOf(request, it)));
  }

  @Override
  public CompletableFuture<Optional<PastProfile>> viewAt(ProfileId profile, Instant time) {
    check(profile);
    requireNonNull(time, "time");
    return run(job -> new StoredCheckpoints(job).viewAt(profile, time));
  }

  @Override
  public CompletableFuture<Void> restore(
      Collection<ProfileId> profiles, RestoreOptions options, Consumer<Restored> results) {
    List<ProfileId> distinct = profiles.stream().map(Operator::check).distinct().toList();
    Quantities quantities = new Quantities(options.quantities());
    requireNonNull(results, "results");
    if (options.time().isAfter(settings.scheduler().now())) {
      throw new IllegalArgumentException("the time " + options.time() + " is in the future");
    }
    return run(job -> new Rollback(job, options, quantities).run(distinct, results));
  }

  @Override
  public CompletableFuture<Optional<Undo>> undo(String id, String... quantities) {
    return undoAt(Journal.partitionOfTransaction(Texts.requireKey(id, "id")), quantities);
  }

  @Override
  public CompletableFuture<Optional<Undo>> undoReceipt(String id, String... quantities) {
    return undoAt(Journal.partitionOfReceipt(Texts.requireKey(id, "id")), quantities);
  }

  private CompletableFuture<Optional<Undo>> undoAt(String partition, String... quantities) {
    Quantities named = Quantities.of(quantities);
    Undoer.Runner later = commit -> run(job -> commit.apply(job.history()));
    return run(
        job -> new Undoer(job.history(), store -> ProfileType.RAW, named).plan(partition, later));
  }

  @Override
  public CompletableFuture<Erasure> erase(ProfileId profile) {
    check(profile);
    return run(job -> new Eraser(job, ErasureScope.of(profile)).run());
  }

  @Override
  public CompletableFuture<ErasurePlan> planErase(ProfileId profile) {
    check(profile);
    return run(job -> ErasureScope.of(profile).pinned(job).thenApply(this::erasurePlan));
  }

  @Override
  public CompletableFuture<Erasure> eraseOwner(Owner owner) {
    requireNonNull(owner, "owner");
    return run(
        job -> ErasureScope.of(job, owner).thenCompose(it -> new Eraser(job, it).runOrFail()));
  }

  @Override
  public CompletableFuture<ErasurePlan> planEraseOwner(Owner owner) {
    requireNonNull(owner, "owner");
    return run(
        job ->
            ErasureScope.of(job, owner)
                .thenCompose(scope -> scope.pinned(job))
                .thenApply(this::erasurePlan));
  }

  @Override
  public CompletableFuture<Unlocked> unlock(ProfileId profile, boolean force) {
    Address address = Address.profile(check(profile));
    return run(job -> new Unlocking(job, address, force).run());
  }

  @Override
  public CompletableFuture<UnlockPlan> planUnlock(ProfileId profile, boolean force) {
    Address address = Address.profile(check(profile));
    return run(
        job ->
            new Heads(job)
                .read(address)
                .thenApply(head -> unlockPlan(address, force, head.map(Head::lock).orElse(null))));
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
  public CompletableFuture<Long> check(TableRestore restore, Consumer<Finding> findings) {
    return dryRun().repair(restore, findings);
  }

  @Override
  public CompletableFuture<Long> repair(TableRestore restore, Consumer<Finding> findings) {
    requireNonNull(restore, "restore");
    requireNonNull(findings, "findings");
    return run(job -> new Splits(job, restore, findings).run());
  }

  private CompletableFuture<Optional<LedgerEntry>> entryIn(String partition) {
    return run(job -> new Ledger(job).read(partition).thenApply(it -> it.map(Recorded::describe)));
  }

  private CompletableFuture<Trail> search(ProfileId profile, Mention mention, boolean follow) {
    return run(job -> new Search(job, mention, follow).from(profile));
  }

  private CompletableFuture<HistoryPage> historyAt(
      Address address, int limit, @Nullable String cursor) {
    if (limit < 1 || limit > MOST_ENTRIES) {
      throw new IllegalArgumentException(
          "the limit must be from 1 to " + MOST_ENTRIES + ", not " + limit);
    }
    History.Cursor from = cursor == null ? null : History.Cursor.parse(cursor);
    return run(
        job -> new History(job, address).page(limit, from).thenApply(History.Page::describe));
  }

  private ImportPlan planOf(Importer.Request request, Importer.Shown shown) {
    return results -> {
      requireNonNull(results, "results");
      return run(job -> new Importer(job, request, results).run(shown));
    };
  }

  private ErasurePlan erasurePlan(ErasureScope scope) {
    return new ErasurePlan() {
      @Override
      public CompletableFuture<Erasure> preview() {
        return dryRun().run(job -> new Eraser(job, scope).run());
      }

      @Override
      public CompletableFuture<Erasure> apply() {
        return run(job -> new Eraser(job, scope).run());
      }
    };
  }

  private UnlockPlan unlockPlan(Address address, boolean force, @Nullable Lock seen) {
    return new UnlockPlan() {
      @Override
      public Optional<String> holder() {
        return Optional.ofNullable(seen).map(Lock::server);
      }

      @Override
      public CompletableFuture<Unlocked> preview() {
        return dryRun().run(job -> new Unlocking(job, address, force).runOnlyOn(seen));
      }

      @Override
      public CompletableFuture<Unlocked> apply() {
        return run(job -> new Unlocking(job, address, force).runOnlyOn(seen));
      }
    };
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
    return verified.get()
        ? Futures.done()
        : job.send(StorageCall.verify()).thenRun(() -> verified.set(true));
  }

  private <R> CompletableFuture<R> run(Function<Job, CompletableFuture<R>> work) {
    Job job = new Job(settings);
    return job.run(() -> verify(job).thenCompose(fit -> work.apply(job)));
  }
}
