package dev.escrow.internal.admin;

import static java.util.Objects.requireNonNull;

import dev.escrow.Outcome;
import dev.escrow.admin.Imported.Status;
import dev.escrow.error.CorruptDataException;
import dev.escrow.internal.codec.RawSchema;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.profile.Participation;
import dev.escrow.internal.profile.ProfileType;
import dev.escrow.internal.profile.StoredProfile;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.tx.Draft;
import dev.escrow.internal.tx.TransactionPlan;
import dev.escrow.internal.tx.Workspace;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a profile and its inbox in one transaction of the engine, provided that under their
 * locks both are still as they were read.
 */
record ImportTransaction(Job job, Map<Drift, Document.Edited> replacements) {
  CompletableFuture<Status> run() {
    Map<Object, Participation<?>> parties = new LinkedHashMap<>();
    for (Drift part : replacements.keySet()) {
      Address address = part.now().address();
      parties.put(address, job.engine().shared().handle(address, ProfileType.RAW).enlist());
    }
    TransactionPlan<Boolean> plan =
        new TransactionPlan<>(
            parties,
            job.random().token(),
            TransactionPlan.Kind.IMPORT,
            null,
            false,
            job.timings(),
            workspace -> body(parties, workspace));
    return Futures.forAll(replacements.keySet(), part -> makeLockable(part.now().head()))
        .thenCompose(lockable -> job.commit(plan))
        .thenApply(ImportTransaction::statusAfter);
  }

  /** If the write is rejected, the head has changed, and the body will see that. */
  private CompletableFuture<?> makeLockable(@Nullable Head head) {
    return head != null && Salvage.isSalvaged(head)
        ? new Heads(job).replace(head, head.takenBy(null))
        : Futures.done();
  }

  private boolean body(Map<Object, Participation<?>> parties, Workspace workspace) {
    replacements.forEach(
        (part, edited) -> {
          Document document = edited.document();
          Stored read = part.now();
          Draft<RawSchema.Raw> draft = workspace.draftOf(read.address());
          if (!isAsRead(read, requireNonNull(parties.get(read.address())).stored(), draft.get())) {
            workspace.abort("it has changed since it was read");
          }
          draft.set(new RawSchema.Raw(document.bytes(), document.migrations()));
          draft.setOwners(document.owners());
          requireNonNull(parties.get(read.address())).stored().requestCheckpoint();
          if (part.isForeign() && !part.wanted().history().isEmpty()) {
            draft.continueHistory(part.wanted().history().get(0).link());
          }
        });
    return true;
  }

  private static boolean isAsRead(Stored read, StoredProfile<?> locked, RawSchema.Raw value) {
    String revision = read.document() == null ? null : read.document().revision();
    return Objects.equals(read.last(), locked.last())
        && Objects.equals(revision, revisionOf(locked, value));
  }

  private static @Nullable String revisionOf(StoredProfile<?> locked, RawSchema.Raw value) {
    try {
      return value.equals(RawSchema.NOTHING)
          ? null
          : Document.of(locked.address(), locked.owners(), value.migrations(), value.bytes())
              .revision();
    } catch (CorruptDataException damaged) {
      return null;
    }
  }

  private static Status statusAfter(Outcome outcome) {
    if (!(outcome instanceof Outcome.Aborted aborted)) {
      return Status.WRITTEN;
    }
    return switch (aborted.reason()) {
      case DECLINED -> Status.CHANGED;
      case PROFILE_LOCKED, LOCK_LOST, BUSY -> Status.LOCKED;
      default ->
          throw new CompletionException(
              aborted.cause().orElseGet(() -> new IllegalStateException(aborted.message())));
    };
  }
}
