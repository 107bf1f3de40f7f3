package dev.escrow.internal.tx;

import static java.util.Objects.requireNonNull;

import dev.escrow.AbortReason;
import dev.escrow.Mailbox;
import dev.escrow.Participant;
import dev.escrow.ProfileStore;
import dev.escrow.SharedProfile;
import dev.escrow.Transaction;
import dev.escrow.error.EscrowException;
import dev.escrow.internal.profile.Participation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The drafts and the outgoing mail of one body. Only the body's own thread may use it. */
public final class Workspace implements Transaction {
  private final Object server;
  private final Map<Object, Draft<?>> drafts = new LinkedHashMap<>();
  private final Map<Object, List<Recipients.Delivery<?>>> mail = new LinkedHashMap<>();
  private final Map<Object, MailboxHandle.Contents<?>> mailboxes;
  private final Map<Object, MailboxHandle.Contents<?>> read = new LinkedHashMap<>();
  private final Set<ProfileHandle<?>> deleted = new LinkedHashSet<>();
  private volatile @Nullable Thread owner = Thread.currentThread();
  private @Nullable RuntimeException ending;

  /** Only handles whose transactions are {@code server} belong here. */
  Workspace(
      Object server,
      Map<Object, Participation<?>> parties,
      Map<Object, MailboxHandle.Contents<?>> mailboxes) {
    this.server = server;
    this.mailboxes = mailboxes;
    parties.forEach((identity, party) -> drafts.put(identity, new Draft<>(party, true)));
  }

  /** The draft of the participant that the plan has under this identity. */
  @SuppressWarnings("unchecked") // The caller enlisted that participant, and knows its type.
  public <T> Draft<T> draftOf(Object identity) {
    return (Draft<T>) requireNonNull(drafts.get(identity));
  }

  @Override
  @SuppressWarnings("unchecked") // A mailbox is a participant whose value is its list of messages.
  public <T> T get(Participant<T> participant) {
    return participant instanceof Mailbox<?> mailbox
        ? (T) contents(mailbox).messages()
        : draft(participant).get();
  }

  @Override
  public <M> List<M> take(Mailbox<M> inbox, Predicate<? super M> which) {
    return contents(inbox).take(which);
  }

  @Override
  public boolean exists(Participant<?> participant) {
    return draft(participant).exists();
  }

  @Override
  public void delete(Participant<?> participant) {
    draft(participant).delete();
    deleted.add((ProfileHandle<?>) participant);
  }

  @Override
  public <T> void set(Participant<T> participant, T value) {
    draft(participant).set(value);
  }

  @Override
  public void send(ProfileStore<?> store, String key, Object message) {
    send(store.shared(key), message);
  }

  @Override
  public void send(SharedProfile<?> recipient, Object message) {
    requireInsideBody();
    if (!(recipient instanceof ProfileHandle<?> handle) || !server.equals(handle.transactions())) {
      throw end(
          new AbortException(
              AbortReason.DIFFERENT_ESCROW,
              null,
              recipient.id().store() + " is another server's store",
              null));
    }
    try {
      addDelivery(handle.requireMail().address(handle.id(), message, handle.mustExist()), false);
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
    // Taking goes before sending, and a deletion sees the inbox as both have left it.
    read.values().forEach(contents -> addDelivery(contents.removal(), true));
    for (ProfileHandle<?> handle : deleted) {
      if (handle.mail() != null && draftOf(handle.identity()).isDeleted()) {
        addDelivery(handle.requireMail().closure(handle.id()), false);
      }
    }
    return value;
  }

  Collection<Draft<?>> drafts() {
    return drafts.values();
  }

  /** Every change to an inbox that the body has asked for. */
  List<Recipients.Delivery<?>> deliveries() {
    return mail.values().stream().flatMap(List::stream).toList();
  }

  /** One delivery for each inbox that the body sent to. */
  List<Recipients.Delivery<?>> recipients() {
    return mail.values().stream()
        .flatMap(toOne -> toOne.stream().filter(Recipients.Delivery::sends).limit(1))
        .toList();
  }

  /**
   * Puts the mail in its inboxes, of which these have been locked since the body ran. Workers only.
   */
  void deliver(Map<Object, Participation<?>> added) {
    added.forEach((identity, inbox) -> drafts.put(identity, new Draft<>(inbox, false)));
    mail.forEach(
        (identity, deliveries) -> {
          deliveries.forEach(this::deliver);
          draftOf(identity).seal();
        });
  }

  private <T> void deliver(Recipients.Delivery<T> delivery) {
    delivery.change().accept(draftOf(delivery.inbox().identity()));
  }

  private void addDelivery(Recipients.Delivery<?> delivery, boolean first) {
    List<Recipients.Delivery<?>> toOne =
        mail.computeIfAbsent(delivery.inbox().identity(), inbox -> new ArrayList<>());
    toOne.add(first ? 0 : toOne.size(), delivery);
  }

  @SuppressWarnings("unchecked") // Each was read through the mailbox that it is filed under.
  private <M> MailboxHandle.Contents<M> contents(Mailbox<M> mailbox) {
    requireInsideBody();
    MailboxHandle.Contents<?> contents = mailboxes.get(mailbox);
    if (contents == null) {
      throw new IllegalArgumentException(
          "the inbox of " + mailbox.id() + " was not passed to atomic(...)");
    }
    read.put(mailbox, contents);
    return (MailboxHandle.Contents<M>) contents;
  }

  private <T> Draft<T> draft(Participant<T> participant) {
    requireInsideBody();
    if (participant instanceof ProfileHandle<T> handle
        && server.equals(handle.transactions())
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
