package dev.escrow.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.ProfileId;
import dev.escrow.admin.Imported;
import dev.escrow.admin.Imported.Status;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.admin.Overwrite;
import dev.escrow.error.InvalidDataException;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.format.Lock;
import dev.escrow.internal.runtime.Futures;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One import or its preview. It reads the whole file to check it, and then again to store it. */
final class Importer {
  /** What the caller asked for. */
  record Request(Callable<InputStream> file, Overwrite overwrite) {
    Request {
      requireNonNull(file, "file");
      requireNonNull(overwrite, "overwrite");
    }
  }

  /** What a preview showed: of which file, and of each profile its fate and the versions seen. */
  record Shown(String fileDigest, Map<ProfileId, Previewed> profiles) {}

  record Previewed(Status status, String versions) {}

  private final Job job;
  private final Servers servers;
  private final Request request;
  private final Consumer<Imported> results;
  private final LedgerCopy ledger;
  private BiConsumer<ProfileId, Verdict> onJudged = (id, verdict) -> {};
  private @Nullable Shown confirmed;
  private @Nullable CompletableFuture<String> otherTransactions;
  private boolean hasProfiles;
  private boolean hasOtherTransactions;

  Importer(Job job, Request request, Consumer<Imported> results) {
    this.job = job;
    this.servers = new Servers(job);
    this.request = request;
    this.results = results;
    this.ledger = new LedgerCopy(job);
  }

  /** Runs on a dry job, and remembers what it showed. */
  CompletableFuture<Shown> preview() {
    Map<ProfileId, Previewed> profiles = new HashMap<>();
    onJudged = (id, verdict) -> profiles.put(id, previewOf(verdict));
    return check().thenCompose(digest -> storeAll().thenApply(done -> new Shown(digest, profiles)));
  }

  /** Stores the file, or with a preview only what that showed. */
  CompletableFuture<Void> run(@Nullable Shown shown) {
    confirmed = shown;
    return check()
        .thenCompose(
            digest ->
                shown == null || shown.fileDigest.equals(digest)
                    ? storeAll()
                    : failedFuture(
                        new InvalidDataException(null, "the file has changed since the preview")));
  }

  private CompletableFuture<String> check() {
    return pass(
        batch -> {
          hasProfiles |= !batch.profiles().isEmpty();
          hasOtherTransactions |= !batch.transactions().isEmpty();
          return Futures.done();
        });
  }

  private CompletableFuture<Void> storeAll() {
    return (hasProfiles
            ? pass(batch -> job.each(batch.profiles(), this::store))
            : copyOtherTransactions())
        .thenRun(() -> {});
  }

  /** Reads the file once, and returns its digest. */
  private CompletableFuture<String> pass(Function<ExportReader.Batch, CompletableFuture<?>> visit) {
    return job.loop()
        .work(() -> new ExportReader(request.file))
        .thenCompose(
            reader ->
                job.repeat(
                        () ->
                            job.loop()
                                .work(() -> reader.next(Job.WIDTH))
                                .thenCompose(it -> visit.apply(it).thenApply(done -> !it.isLast())))
                    .whenComplete((done, failure) -> reader.close())
                    .thenApply(done -> reader.digest()));
  }

  private CompletableFuture<Void> store(Wanted.Profile profile) {
    return judge(profile)
        .thenApply(verdict -> asConfirmed(profile.id(), verdict))
        .thenCompose(
            verdict -> {
              onJudged.accept(profile.id(), verdict);
              return job.loop()
                  .work(() -> editsOf(verdict))
                  .thenCompose(edits -> carryOut(verdict, edits));
            });
  }

  /**
   * Reads the inbox second, so that it shows every claim that the profile does. A later claim
   * changes the profile, and the transaction then refuses it.
   */
  private CompletableFuture<Verdict> judge(Wanted.Profile profile) {
    CompletableFuture<Optional<Drift>> data =
        profile.data() == null
            ? completedFuture(Optional.empty())
            : Drift.read(job, profile.data()).thenApply(Optional::of);
    return data.thenCompose(first -> Drift.read(job, profile.inbox()))
        .thenCombine(
            data,
            (inbox, found) ->
                isLocked(found.orElse(inbox).now().head())
                    .thenApply(
                        locked -> Verdict.of(found.orElse(null), inbox, request.overwrite, locked)))
        .thenCompose(Function.identity());
  }

  /**
   * A brief lock is no obstacle, since the transaction waits for it, nor is a session that lends.
   */
  private CompletableFuture<Boolean> isLocked(@Nullable Head head) {
    Lock lock = head == null ? null : head.lock();
    return lock != null && lock.isSession() && !lock.lends()
        ? servers.isDead(lock.server()).thenApply(dead -> !dead)
        : completedFuture(head != null && head.erasing());
  }

  private Verdict asConfirmed(ProfileId id, Verdict verdict) {
    if (confirmed == null || verdict.status() == Status.LOCKED) {
      return verdict;
    }
    Previewed shown = confirmed.profiles.get(id);
    if (previewOf(verdict).equals(shown) || verdict.status() == Status.UNCHANGED) {
      return verdict;
    }
    boolean wasLocked = shown != null && shown.status == Status.LOCKED;
    return new Verdict(wasLocked ? Status.LOCKED : Status.CHANGED, verdict.parts());
  }

  private static Previewed previewOf(Verdict verdict) {
    MessageDigest digest = Journal.sha256();
    for (Drift part : verdict.parts()) {
      digest.update((part.version() + " " + documentOf(part).revision() + " ").getBytes(UTF_8));
    }
    return new Previewed(verdict.status(), HexFormat.of().formatHex(digest.digest(), 0, 12));
  }

  private static Map<Drift, Document.Edited> editsOf(Verdict verdict) {
    Map<Drift, Document.Edited> edits = new LinkedHashMap<>();
    if (verdict.status() == Status.WRITTEN) {
      verdict
          .parts()
          .forEach(part -> edits.put(part, documentOf(part).over(part.now().document())));
    }
    return edits;
  }

  private static Document documentOf(Drift part) {
    Document wanted = part.wanted().document();
    return wanted == null ? Document.ofInbox(List.of()) : wanted;
  }

  private CompletableFuture<Void> carryOut(Verdict verdict, Map<Drift, Document.Edited> edits) {
    CompletableFuture<Status> done =
        !verdict.accepts() || job.isDry()
            ? completedFuture(verdict.status())
            : job.each(verdict.parts(), this::copyHistory)
                .thenCompose(
                    copied ->
                        edits.isEmpty()
                            ? completedFuture(Status.UNCHANGED)
                            : new ImportTransaction(job, edits).run());
    return done.thenAccept(
        status -> verdict.parts().forEach(part -> report(verdict, part, status, edits.get(part))));
  }

  /**
   * The ids go first, so that no crash leaves a profile here whose receipts could be used again.
   */
  private CompletableFuture<?> copyHistory(Drift part) {
    return part.isForeign()
        ? copyOtherTransactions()
            .thenCompose(copied -> ledger.history(part.now().address(), part.wanted().history()))
        : Futures.done();
  }

  private CompletableFuture<?> copyOtherTransactions() {
    if (otherTransactions == null && hasOtherTransactions && !job.isDry()) {
      otherTransactions = pass(batch -> job.each(batch.transactions(), ledger::transaction));
    }
    return otherTransactions == null ? Futures.done() : otherTransactions;
  }

  private void report(
      Verdict verdict, Drift part, Status ofBoth, Document.@Nullable Edited edited) {
    Address address = part.now().address();
    Status status = ofBoth == Status.WRITTEN && !part.differs() ? Status.UNCHANGED : ofBoth;
    boolean undoing = ofBoth == Status.WRITTEN || ofBoth == Status.WOULD_UNDO;
    List<LedgerEntry> undone =
        undoing
            ? Verdict.partlyUndone(part, verdict.parts()).stream().map(Recorded::describe).toList()
            : List.of();
    List<String> changes = new ArrayList<>();
    if (status == Status.WRITTEN) {
      changes.addAll(requireNonNull(edited).changes());
      if (part.isForeign() && !part.wanted().history().isEmpty()) {
        changes.add(
            "transactions in the history that comes along: " + part.wanted().history().size());
      }
    }
    boolean more = undoing && part.reach() == Drift.Reach.SHORT;
    results.accept(
        new Imported(address.id(), address.inbox(), status, List.copyOf(changes), undone, more));
  }
}
