package dev.escrow.internal.tx;

import static java.util.Objects.requireNonNull;

import dev.escrow.AbortReason;
import dev.escrow.Participant;
import dev.escrow.ProfileId;
import dev.escrow.ProfileStore;
import dev.escrow.Transaction;
import dev.escrow.error.EscrowException;
import dev.escrow.error.TooLargeException;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.text.Texts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The drafts and the outgoing mail of one body. Only the body's own thread may use it. */
public final class Workspace implements Transaction {
  /** One recipient's messages. */
  record Post(Mailroom mailroom, List<Letter> letters) {}

  private final TransactionManager transactions;
  private final Map<Object, Draft<?>> drafts = new LinkedHashMap<>();
  private final NavigableMap<Address, Post> mail = new TreeMap<>();
  private volatile @Nullable Thread owner = Thread.currentThread();
  private @Nullable RuntimeException ending;

  Workspace(TransactionManager transactions, Map<Object, Participation<?>> parties) {
    this.transactions = transactions;
    parties.forEach((identity, party) -> drafts.put(identity, new Draft<>(party, true)));
  }

  /** The draft of the party that the plan has under this identity. */
  @SuppressWarnings("unchecked") // The caller enlisted that party, and knows its type.
  public <T> Draft<T> draftOf(Object identity) {
    return (Draft<T>) requireNonNull(drafts.get(identity));
  }

  @Override
  public <T> T get(Participant<T> participant) {
    return draft(participant).get();
  }

  @Override
  public <T> void set(Participant<T> participant, T value) {
    draft(participant).set(value);
  }

  @Override
  public void send(ProfileStore<?> store, String key, Object message) {
    requireInsideBody();
    if (!(store instanceof Mailroom mailroom) || mailroom.transactions() != transactions) {
      throw end(
          new AbortException(
              AbortReason.DIFFERENT_ESCROW,
              null,
              store.name() + " is another server's store",
              null));
    }
    ProfileId recipient = new ProfileId(store.name(), Texts.requireKey(key, "key"));
    try {
      Letter letter = mailroom.letter(recipient, message);
      mail.computeIfAbsent(Address.inboxOf(recipient), it -> new Post(mailroom, new ArrayList<>()))
          .letters
          .add(letter);
    } catch (EscrowException unsendable) {
      throw end(unsendable);
    }
  }

  @Override
  public void abort(String message) {
    requireInsideBody();
    throw end(
        new AbortException(AbortReason.DECLINED, null, requireNonNull(message, "message"), null));
  }

  /** Runs the body, and checks every draft. An abort counts even if the body catches it. */
  <R> @Nullable R run(Function<Workspace, R> body) {
    R value = null;
    try {
      value = body.apply(this);
    } catch (Throwable failure) {
      String problem = "the body threw " + failure.getClass().getName();
      end(new AbortException(AbortReason.BODY_FAILED, null, problem, failure));
    } finally {
      owner = null;
    }
    if (ending != null) {
      throw ending;
    }
    drafts.values().forEach(Draft::seal);
    return value;
  }

  Collection<Draft<?>> drafts() {
    return drafts.values();
  }

  /** By inbox, in the order of locking. */
  NavigableMap<Address, Post> mail() {
    return mail;
  }

  /** Adds mail to a locked inbox, which becomes a participant if it was not one. Workers only. */
  void deliver(Participation<Inbox> inbox, List<Letter> letters) {
    drafts.computeIfAbsent(inbox.address(), absent -> new Draft<>(inbox, false));
    Draft<Inbox> draft = draftOf(inbox.address());
    List<Letter> all = new ArrayList<>(draft.get().letters());
    all.addAll(letters);
    ProfileId recipient = inbox.address().id();
    if (all.size() > Inbox.MAX_LETTERS) {
      String problem = "its inbox is full, at " + Inbox.MAX_LETTERS + " messages";
      throw new AbortException(AbortReason.INBOX_FULL, recipient, problem, null);
    }
    try {
      draft.apply(before -> new Inbox(all));
    } catch (TooLargeException full) {
      String problem = "its inbox is full, at " + Inbox.MAX_BYTES + " bytes";
      throw new AbortException(AbortReason.INBOX_FULL, recipient, problem, full);
    }
  }

  private <T> Draft<T> draft(Participant<T> participant) {
    requireInsideBody();
    if (participant instanceof ProfileHandle<T> handle
        && handle.transactions() == transactions
        && drafts.containsKey(handle.identity())) {
      return draftOf(handle.identity());
    }
    throw new IllegalArgumentException(participant.id() + " was not passed to atomic(...)");
  }

  private RuntimeException end(RuntimeException reason) {
    if (ending == null) {
      ending = reason;
    }
    return reason;
  }

  private void requireInsideBody() {
    if (!Thread.currentThread().equals(owner)) {
      throw new IllegalStateException("a transaction can be used only inside its body");
    }
  }
}
