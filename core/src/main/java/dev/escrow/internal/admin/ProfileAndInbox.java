package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.ProfileId;
import dev.escrow.internal.format.Address;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A profile and its inbox, read so that whatever moves between them is in exactly one. */
record ProfileAndInbox(Stored profile, Stored inbox) {
  static CompletableFuture<ProfileAndInbox> read(Job job, ProfileId id) {
    Address inbox = Address.inboxOf(id);
    return new Heads(job)
        .retry(
            inbox,
            () ->
                Stored.read(job, inbox)
                    .thenCompose(
                        mail ->
                            Stored.read(job, Address.profile(id))
                                .thenCompose(
                                    data -> new ProfileAndInbox(data, mail).ifConsistent(job))));
  }

  /**
   * The inbox was read first, so the two disagree only if a transaction has changed both since
   * then. Mail from others changes the inbox alone, and so never makes this read again.
   */
  private CompletableFuture<Optional<ProfileAndInbox>> ifConsistent(Job job) {
    if (profile.last() == null) {
      return completedFuture(Optional.of(this));
    }
    List<Recorded> since = new ArrayList<>();
    return new Heads(job)
        .readResolved(inbox.address())
        .thenCompose(
            head ->
                new Ledger(job)
                    .walk(
                        inbox.address(),
                        head.map(it -> it.content().last()).orElse(null),
                        link -> !link.equals(inbox.last()),
                        since::add))
        .thenApply(
            end ->
                since.stream().anyMatch(it -> it.entry().memberAt(profile.address()).isPresent())
                    ? Optional.empty()
                    : Optional.of(this));
  }
}
