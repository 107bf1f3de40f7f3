package dev.escrow.internal.mail;

import dev.escrow.Outcome;
import dev.escrow.ProfileId;
import dev.escrow.error.BusyException;
import dev.escrow.error.EscrowException;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.tx.MailboxHandle;
import dev.escrow.internal.tx.Recipients;
import dev.escrow.internal.tx.TransactionManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** An inbox that a transaction's body reads, or takes messages from. */
record OpenInbox<M>(Mailroom<?, M> mailroom, ProfileId id) implements MailboxHandle<M> {
  @Override
  public CompletableFuture<Outcome> redeem(String receiptId, UnaryOperator<List<M>> grant) {
    throw new IllegalStateException("a receipt is redeemed on a profile, not on its inbox");
  }

  @Override
  public TransactionManager transactions() {
    return mailroom.transactions();
  }

  @Override
  public CompletableFuture<Contents<M>> read() {
    return mailroom.waiting(id).thenApply(Copy::new);
  }

  @Override
  public String toString() {
    return Address.inboxOf(id).toString();
  }

  private final class Copy implements Contents<M> {
    private final List<Letter> read;
    private final List<Letter> left;

    Copy(List<Letter> read) {
      this.read = read;
      this.left = new ArrayList<>(read);
    }

    @Override
    public List<M> messages() {
      return left.stream().flatMap(letter -> decode(letter).stream()).toList();
    }

    @Override
    public List<M> take(Predicate<? super M> which) {
      List<M> taken = new ArrayList<>();
      left.removeIf(letter -> decode(letter).filter(which).map(taken::add).isPresent());
      return List.copyOf(taken);
    }

    @Override
    public Recipients.Delivery<Inbox> removal() {
      return Recipients.Delivery.removal(
          mailroom.inboxOf(id),
          inbox -> {
            requireUnchanged(inbox.get().letters());
            if (left.size() < read.size()) {
              inbox.set(new Inbox(List.copyOf(left)));
            }
          });
    }

    @Override
    public CompletableFuture<Void> confirm() {
      return mailroom.waiting(id).thenAccept(this::requireUnchanged);
    }

    /** New mail counts too, because the body may rely on there being none. */
    private void requireUnchanged(List<Letter> now) {
      if (!now.equals(read)) {
        throw new BusyException(id, "its inbox changed while the body ran");
      }
    }

    /** A message that this server cannot read stays for one that can. */
    private Optional<M> decode(Letter letter) {
      try {
        return Optional.of(mailroom.decode(id, letter));
      } catch (EscrowException unreadable) {
        return Optional.empty();
      }
    }
  }
}
