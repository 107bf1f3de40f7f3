package dev.escrow.internal.admin;

import dev.escrow.admin.Imported.Status;
import dev.escrow.admin.Overwrite;
import dev.escrow.internal.format.Address;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What an import is to do with one profile and its inbox, given what has happened since the export.
 * Pure.
 *
 * @param parts the profile, if the file has its data, and the inbox, if the import concerns it
 */
record Verdict(Status status, List<Drift> parts) {
  /**
   * Everything that the import concerns must be as exported, even a part that already equals the
   * file: an edit to the one may rely on the state of the other.
   */
  static Verdict of(@Nullable Drift data, Drift inbox, Overwrite overwrite, boolean locked) {
    List<Drift> parts = new ArrayList<>();
    if (data != null) {
      parts.add(data);
    }
    if (concerns(inbox, data, overwrite)) {
      parts.add(inbox);
    }
    return new Verdict(locked ? Status.LOCKED : judge(parts, overwrite), parts);
  }

  boolean accepts() {
    return status == Status.WRITTEN || status == Status.UNCHANGED;
  }

  /**
   * An inbox that nobody edited keeps the mail that has come since. It goes back with the profile
   * only if something has passed between the two, which would otherwise be doubled or lost.
   */
  private static boolean concerns(Drift inbox, @Nullable Drift data, Overwrite overwrite) {
    Wanted wanted = inbox.wanted();
    if (wanted.isEdited() || (wanted.document() != null && inbox.now().document() == null)) {
      return true;
    }
    Set<Recorded> ofProfile = data == null ? Set.of() : new HashSet<>(data.since());
    return overwrite != Overwrite.NOTHING
        && (inbox.reach() != Drift.Reach.EXPORT
            || inbox.since().stream()
                .anyMatch(it -> it.isClaimOrImport() || ofProfile.contains(it)));
  }

  private static Status judge(List<Drift> parts, Overwrite overwrite) {
    if (parts.stream().noneMatch(Drift::differs)) {
      return Status.UNCHANGED;
    }
    if (overwrite == Overwrite.NOTHING) {
      if (parts.stream().anyMatch(Drift::isGone)) {
        return Status.GONE;
      }
      return parts.stream().allMatch(it -> it.isAsExported() || isNew(it))
          ? Status.WRITTEN
          : Status.CHANGED;
    }
    boolean undoes =
        parts.stream()
            .anyMatch(it -> !partlyUndone(it, parts).isEmpty() || it.reach() == Drift.Reach.SHORT);
    return undoes && overwrite != Overwrite.TRANSACTIONS ? Status.WOULD_UNDO : Status.WRITTEN;
  }

  /** A part's transactions since the export that the import would undo only one side of. */
  static List<Recorded> partlyUndone(Drift part, List<Drift> parts) {
    List<Address> restored = parts.stream().map(it -> it.now().address()).toList();
    Predicate<Recorded> undoneWhole =
        record ->
            record.isClaimOrImport()
                && record.entry().members().stream()
                    .allMatch(it -> restored.contains(it.address()));
    return part.since().stream().filter(undoneWhole.negate()).toList();
  }

  private static boolean isNew(Drift part) {
    return part.wanted().revision() == null && !part.now().hasData();
  }
}
