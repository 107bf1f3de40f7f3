package dev.escrow.internal.admin;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.admin.Imported;
import dev.escrow.admin.Imported.Status;
import dev.escrow.error.CorruptDataException;
import dev.escrow.internal.admin.ExportReader.Wanted;
import dev.escrow.internal.async.Futures;
import dev.escrow.internal.io.Host;
import dev.escrow.internal.payload.Chunks;
import dev.escrow.internal.payload.Packed;
import dev.escrow.internal.record.Address;
import dev.escrow.internal.record.Content;
import dev.escrow.internal.record.Head;
import dev.escrow.internal.record.Link;
import dev.escrow.internal.record.Payload;
import dev.escrow.internal.record.Wear;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Puts one imported document in place of what an address holds, and keeps its history. */
final class Replacement {
  /** Stand in for a revision where nothing is saved, and where it cannot be read. */
  private static final String NOTHING = "nothing";

  private static final String DAMAGED = "damaged";

  private record Current(String revision, @Nullable Document document) {}

  private final Host host;
  private final Heads heads;
  private final Vacancy vacancy;
  private final Address address;
  private final Wanted wanted;

  /** What may be replaced; null until the first look, if that is anything. */
  private @Nullable String expected;

  /** Those of a write that has been sent, and so may have applied. */
  private @Nullable List<String> changes;

  Replacement(Job job, Servers servers, Wanted wanted, boolean overwrite) {
    this.host = job.host();
    this.heads = new Heads(job);
    this.address = wanted.address();
    this.vacancy = new Vacancy(job, servers, address);
    this.wanted = wanted;
    this.expected = overwrite ? null : Objects.requireNonNullElse(wanted.revision(), NOTHING);
  }

  /**
   * An inbox that nobody edited stays as it is now, or the import would drop mail that has come
   * since and bring back mail that was claimed. It is restored only if it is gone or damaged.
   */
  CompletableFuture<Boolean> isCalledFor() {
    return address.inbox() && wanted.document().revision().equals(wanted.revision())
        ? read().thenApply(now -> now.document == null)
        : completedFuture(true);
  }

  CompletableFuture<Imported> run() {
    return heads
        .retry(address, () -> vacancy.withoutAsking().thenCompose(this::consider))
        .thenApply(
            status ->
                new Imported(
                    address.id(),
                    address.inbox(),
                    status,
                    status == Status.WRITTEN ? requireNonNull(changes) : List.of()));
  }

  private CompletableFuture<Current> read() {
    return Stored.read(host, address)
        .thenApply(Stored::document)
        .thenApply(it -> new Current(it == null ? NOTHING : it.revision(), it))
        .exceptionallyCompose(
            failure ->
                Futures.cause(failure) instanceof CorruptDataException
                    ? completedFuture(new Current(DAMAGED, null))
                    : failedFuture(failure));
  }

  /**
   * The pending is decided before the data is compared, so no trade commits unseen. The data is
   * read after the head: if it belongs to a later one, the write is rejected.
   */
  private CompletableFuture<Optional<Status>> consider(Vacancy.Seen seen) {
    Head head = seen.head();
    if (seen.holder() != null || (head != null && head.erasing())) {
      // A player may have joined just after a write whose reply was lost.
      return (changes == null ? completedFuture(false) : read().thenApply(this::isAsWanted))
          .thenApply(landed -> Optional.of(landed ? Status.WRITTEN : Status.LOCKED));
    }
    CompletableFuture<Head> successor =
        head == null
            ? completedFuture(Head.created(address, host.dice().epoch(), null))
            : heads.successorOf(head);
    return successor.thenCompose(next -> read().thenCompose(now -> compare(head, next, now)));
  }

  private boolean isAsWanted(Current now) {
    return now.revision.equals(wanted.document().revision());
  }

  private CompletableFuture<Optional<Status>> compare(@Nullable Head head, Head next, Current now) {
    if (isAsWanted(now)) {
      return completedFuture(Optional.of(changes == null ? Status.UNCHANGED : Status.WRITTEN));
    }
    if (expected != null && !expected.equals(now.revision)) {
      return completedFuture(
          Optional.of(now.revision.equals(NOTHING) ? Status.GONE : Status.CHANGED));
    }
    // Even an overwrite replaces only this: a second one could undo play that followed the first.
    expected = now.revision;
    return host.loop()
        .work(() -> wanted.document().over(now.document))
        .thenCompose(edited -> head == null ? create(next, edited) : replace(head, next, edited))
        .thenCompose(
            written ->
                written
                    ? heads.sweep(address).thenApply(swept -> Optional.of(Status.WRITTEN))
                    : completedFuture(Optional.empty()));
  }

  /** Empty at first, as by a lock, so that a late copy of the creation brings no data back. */
  private CompletableFuture<Boolean> create(Head empty, Document.Edited edited) {
    return heads
        .replace(null, empty)
        .thenCompose(
            created ->
                created ? replace(empty, empty.takenBy(null), edited) : completedFuture(false));
  }

  private CompletableFuture<Boolean> replace(Head head, Head next, Document.Edited edited) {
    return host.loop()
        .work(() -> Packed.inline(edited.document().bytes()))
        .thenCompose(
            inline ->
                inline.isPresent()
                    ? write(head, next, inline.get(), edited)
                    : heads
                        .replace(head, next)
                        .thenCompose(
                            started ->
                                started ? writeLarge(next, edited) : completedFuture(false)));
  }

  /**
   * Runs in an epoch of its own. Nobody collects chunks of the head's own epoch, and if that epoch
   * ends first, the head that would name them is rejected.
   */
  private CompletableFuture<Boolean> writeLarge(Head own, Document.Edited edited) {
    return new Chunks(host, own)
        .store(edited.document()::bytes, host.sender(address.id()))
        .thenCompose(snapshot -> write(own, own.takenBy(null), snapshot.payload(), edited));
  }

  private CompletableFuture<Boolean> write(
      Head read, Head next, Payload data, Document.Edited edited) {
    changes = edited.changes();
    Document document = edited.document();
    Link last = next.content().last();
    return heads.replace(
        read,
        next.with(
            new Content(document.owners(), document.migrations(), data, last, null, Wear.NONE)));
  }
}
