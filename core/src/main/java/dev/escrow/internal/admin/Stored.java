package dev.escrow.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.admin.ProfileStatus;
import dev.escrow.error.CorruptDataException;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.format.Lock;
import dev.escrow.internal.format.Tombstone;
import dev.escrow.internal.mail.Letter;
import dev.escrow.internal.profile.ProfileReader;
import dev.escrow.internal.runtime.Futures;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What is durable at one address.
 *
 * @param head with its pending resolved as the journal showed it; null if there is none, or only a
 *     tombstone
 * @param document null if nothing is saved
 */
record Stored(Address address, @Nullable Head head, @Nullable Document document) {
  static CompletableFuture<Stored> read(Job job, Address address) {
    return job.reader(address)
        .read()
        .thenApply(found -> found.filter(it -> !Heads.isBareTombstone(it.head())))
        .thenCompose(
            found ->
                found.isEmpty()
                    ? completedFuture(new Stored(address, null, null))
                    : job.loop().work(() -> of(address, found.get())));
  }

  private static Stored of(Address address, ProfileReader.Durable durable) {
    Content content = durable.head().content();
    Document document =
        durable.data() == null
            ? null
            : Document.of(address, content.owners(), content.migrations(), durable.data().bytes());
    return new Stored(address, durable.head(), document);
  }

  /** As {@link #read}, but damaged data comes as a head that has data, with no document. */
  static CompletableFuture<Stored> readEvenIfDamaged(Job job, Address address) {
    return read(job, address)
        .exceptionallyCompose(
            failure ->
                new Heads(job)
                    .readResolved(address)
                    .thenCompose(
                        head ->
                            Futures.cause(failure) instanceof CorruptDataException
                                    || head.filter(Salvage::isSalvaged).isPresent()
                                ? completedFuture(new Stored(address, head.orElse(null), null))
                                : failedFuture(failure)));
  }

  boolean hasData() {
    return head != null && head.content().data() != null;
  }

  /** Describes a profile, given its inbox. */
  Optional<ProfileStatus> statusWith(Stored inbox) {
    if (head == null && inbox.head == null) {
      return Optional.empty();
    }
    Optional<Document> saved = Optional.ofNullable(document);
    Optional<Lock> lock = Optional.ofNullable(head).map(Head::lock);
    return Optional.of(
        new ProfileStatus(
            address.id(),
            owners(),
            saved.map(Document::migrations).orElse(List.of()),
            saved.filter(Document::isJson).map(it -> new String(it.bytes(), UTF_8)),
            saved.map(it -> it.bytes().length).orElse(0),
            lock.map(Lock::server),
            lock.filter(Lock::isSession).isPresent(),
            inbox.letters().stream().map(Letter::json).toList(),
            (head != null && head.erasing()) || (inbox.head != null && inbox.head.erasing()),
            Optional.ofNullable(head)
                .map(it -> it.content().tombstone())
                .filter(it -> !it.isErasure())
                .map(Tombstone::time)));
  }

  List<Letter> letters() {
    return document == null ? List.of() : document.letters();
  }

  List<String> owners() {
    return head == null ? Content.EMPTY.ownersOrDefault(address) : Heads.ownersOf(head);
  }

  @Nullable Link last() {
    return head == null ? null : head.content().last();
  }
}
