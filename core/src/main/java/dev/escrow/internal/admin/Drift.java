package dev.escrow.internal.admin;

import static java.util.Objects.requireNonNull;

import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Link;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What has happened at one address since it was exported.
 *
 * @param since its transactions since, newest first
 */
record Drift(Wanted wanted, Stored now, List<Recorded> since, Reach reach) {
  private static final int MOST_LISTED = 1_000;

  /** How far back the stored history could be followed. */
  enum Reach {
    /** To where it stood at the export. */
    EXPORT,
    /** To its start, without meeting the export: this is another table, or another life. */
    START,
    /** Not far enough, because of pruning or its length. */
    SHORT
  }

  static CompletableFuture<Drift> read(Job job, Wanted wanted) {
    return Stored.readEvenIfDamaged(job, wanted.address())
        .thenCompose(now -> trace(job, wanted, now));
  }

  /** Whether storage holds something other than the file. */
  boolean differs() {
    return !holds(wanted.document() == null ? null : wanted.document().revision());
  }

  /** Whether the content is as it was exported, and no transaction has touched it. */
  boolean isAsExported() {
    Revision exported = wanted.revision();
    return since.isEmpty()
        && reach == Reach.EXPORT
        && holds(exported == null ? null : exported.content());
  }

  /** Whether it was exported, and nothing is saved here. */
  boolean isGone() {
    return wanted.revision() != null && !now.hasData();
  }

  /** Whether the file's history is unknown here. */
  boolean isForeign() {
    return reach == Reach.START || isGone();
  }

  /** Equal for two readings exactly if nothing that an operator was shown differs. */
  String version() {
    Document saved = now.document();
    return (saved != null ? saved.revision() : now.hasData() ? "damaged" : "nothing")
        + " "
        + now.last();
  }

  /** Null stands for nothing, which an empty inbox is as good as. */
  private boolean holds(@Nullable String content) {
    Document saved = now.document();
    if (saved == null) {
      return content == null && !now.hasData();
    }
    return content == null
        ? now.address().inbox() && saved.letters().isEmpty()
        : content.equals(saved.revision());
  }

  private static CompletableFuture<Drift> trace(Job job, Wanted wanted, Stored now) {
    Revision revision = wanted.revision();
    String attempt = revision == null ? null : revision.attempt();
    boolean byEntry = attempt == null && wanted.newest() != null;
    boolean fromStart = attempt == null ? !byEntry : attempt.equals(Revision.NO_TRANSACTION);
    List<Recorded> since = new ArrayList<>();
    AtomicBoolean met = new AtomicBoolean();
    Predicate<Link> follow =
        link -> {
          met.compareAndSet(false, link.attempt().equals(attempt));
          return !met.get() && since.size() < MOST_LISTED;
        };
    Consumer<Recorded> visit =
        record -> {
          met.set(byEntry && isSame(record.entry(), requireNonNull(wanted.newest())));
          if (!met.get()) {
            since.add(record);
          }
        };
    return new Ledger(job)
        .walk(wanted.address(), now.last(), follow, visit)
        .thenApply(
            end -> {
              // A file from release 0.1.0 has no history either if all of it had been pruned.
              boolean prunedThen = end.pruned() && fromStart && revision != null && attempt == null;
              if (met.get() || prunedThen || (end.next() == null && fromStart)) {
                return new Drift(wanted, now, since, Reach.EXPORT);
              }
              return new Drift(wanted, now, since, end.next() == null ? Reach.START : Reach.SHORT);
            });
  }

  /** An erasure may have removed the id since. */
  private static boolean isSame(Entry stored, Entry exported) {
    return stored.time().equals(exported.time())
        && (stored.id() == null || stored.id().equals(exported.id()));
  }
}
