package dev.escrow.internal.tx;

import static java.util.Objects.requireNonNull;

import dev.escrow.AbortReason;
import dev.escrow.Participant;
import dev.escrow.ProfileStore;
import dev.escrow.Transaction;
import dev.escrow.error.EscrowException;
import dev.escrow.internal.profile.Participation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The drafts and the outgoing mail of one body. Only the body's own thread may use it. */
public final class Workspace implements Transaction {
  private final Object server;
  private final Map<Object, Draft<?>> drafts = new LinkedHashMap<>();
  private final Map<Object, List<Recipients.Delivery<?>>> mail = new LinkedHashMap<>();
  private volatile @Nullable Thread owner = Thread.currentThread();
  private @Nullable RuntimeException ending;

  /** Only handles whose transactions are {@code server} belong here. */
  Workspace(Object server, Map<Object, Participation<?>> parties) {
    this.server = server;
    parties.forEach((identity, party) -> drafts.put(identity, new Draft<>(party, true)));
  }

  /** The draft of the participant that the plan has under this identity. */
  @SuppressWarnings("unchecked") // The caller enlisted that participant, and knows its type.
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
    Recipients.Delivery<?> delivery;
    try {
      delivery = store instanceof Recipients recipients ? recipients.address(key, message) : null;
    } catch (EscrowException unsendable) {
      throw end(unsendable);
    }
    if (delivery == null || !server.equals(delivery.inbox().transactions())) {
      throw end(
          new AbortException(
              AbortReason.DIFFERENT_ESCROW,
              null,
              store.name() + " is another server's store",
              null));
    }
    mail.computeIfAbsent(delivery.inbox().identity(), inbox -> new ArrayList<>()).add(delivery);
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

  /** One delivery for each inbox that the body sent to. */
  List<Recipients.Delivery<?>> recipients() {
    return mail.values().stream().<Recipients.Delivery<?>>map(toOne -> toOne.get(0)).toList();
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
    Draft<T> inbox = draftOf(delivery.inbox().identity());
    inbox.set(delivery.change().apply(inbox.get()));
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
