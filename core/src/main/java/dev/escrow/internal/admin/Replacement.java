package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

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
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Puts one imported document in place of what an address holds, and keeps its history. */
final class Replacement {
  /** The revision of an address where nothing is saved. */
  static final String NOTHING = "";

  /** The revision of data that cannot be read, which no export has. */
  static final String DAMAGED = "damaged";

  private final Host host;
  private final Heads heads;
  private final Vacancy vacancy;
  private final Address address;
  private final Document document;
  private final String revision;

  /** What may be replaced; null until the first look, if that is anything. */
  private @Nullable String expected;

  private boolean sent;

  Replacement(Job job, Servers servers, Wanted wanted, boolean overwrite) {
    this.host = job.host();
    this.heads = new Heads(job);
    this.address = wanted.address();
    this.vacancy = new Vacancy(job, servers, address);
    this.document = wanted.document();
    this.revision = document.revision();
    this.expected = overwrite ? null : Objects.requireNonNullElse(wanted.revision(), NOTHING);
  }

  CompletableFuture<Status> run() {
    return heads.retry(address, () -> vacancy.withoutAsking().thenCompose(this::consider));
  }

  static CompletableFuture<String> revisionAt(Host host, Address address) {
    return Stored.read(host, address)
        .thenApply(stored -> stored.document() == null ? NOTHING : stored.document().revision())
        .exceptionallyCompose(
            failure ->
                Futures.cause(failure) instanceof CorruptDataException
                    ? completedFuture(DAMAGED)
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
      return (sent ? revisionAt(host, address) : completedFuture(NOTHING))
          .thenApply(now -> Optional.of(now.equals(revision) ? Status.WRITTEN : Status.LOCKED));
    }
    CompletableFuture<Head> successor =
        head == null
            ? completedFuture(Head.created(address, host.dice().epoch(), null))
            : heads.successorOf(head);
    return successor.thenCompose(
        next -> revisionAt(host, address).thenCompose(now -> compare(head, next, now)));
  }

  private CompletableFuture<Optional<Status>> compare(@Nullable Head head, Head next, String now) {
    if (now.equals(revision)) {
      return completedFuture(Optional.of(sent ? Status.WRITTEN : Status.UNCHANGED));
    }
    if (expected != null && !expected.equals(now)) {
      return completedFuture(Optional.of(Status.CHANGED));
    }
    // Even an overwrite replaces only this: a second one could undo play that followed the first.
    expected = now;
    return (head == null ? create(next) : replace(head, next))
        .thenCompose(
            written ->
                written
                    ? heads.sweep(address).thenApply(swept -> Optional.of(Status.WRITTEN))
                    : completedFuture(Optional.empty()));
  }

  /** Empty at first, as by a lock, so that a late copy of the creation brings no data back. */
  private CompletableFuture<Boolean> create(Head empty) {
    return heads
        .replace(null, empty)
        .thenCompose(
            created -> created ? replace(empty, empty.takenBy(null)) : completedFuture(false));
  }

  private CompletableFuture<Boolean> replace(Head head, Head next) {
    return host.loop()
        .work(() -> Packed.inline(document.bytes()))
        .thenCompose(
            inline ->
                inline.isPresent()
                    ? write(head, next, inline.get())
                    : heads
                        .replace(head, next)
                        .thenCompose(
                            started -> started ? writeLarge(next) : completedFuture(false)));
  }

  /**
   * Runs in an epoch of its own. Nobody collects chunks of the head's own epoch, and if that epoch
   * ends first, the head that would name them is rejected.
   */
  private CompletableFuture<Boolean> writeLarge(Head own) {
    return new Chunks(host, own)
        .store(document::bytes, host.sender(address.id()))
        .thenCompose(snapshot -> write(own, own.takenBy(null), snapshot.payload()));
  }

  private CompletableFuture<Boolean> write(Head read, Head next, Payload data) {
    sent = true;
    Link last = next.content().last();
    return heads.replace(
        read,
        next.with(
            new Content(document.owners(), document.migrations(), data, last, null, Wear.NONE)));
  }
}
