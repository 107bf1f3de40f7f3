package dev.escrow.internal.session;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.EndReason;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.Timings;
import dev.escrow.error.EscrowException;
import dev.escrow.error.ProfileInactiveException;
import dev.escrow.internal.client.Host;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.codec.Schema;
import dev.escrow.internal.profile.Owners;
import dev.escrow.internal.profile.StoredProfile;
import dev.escrow.internal.tx.Participation;
import dev.escrow.internal.tx.ProfileHandle;
import dev.escrow.internal.tx.TransactionManager;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The game's side of a session. Thread-safe; the work happens on the loop, in {@link
 * LockedProfile}.
 */
final class Session<T> implements Profile<T>, ProfileHandle<T> {
  private final Host host;
  private final TransactionManager transactions;
  private final ProfileId id;
  private final Set<String> owners;
  private final SessionEvents<T> events;
  private final LiveValue<T> cell;
  private final LockedProfile<T> keeper;
  private final AtomicReference<@Nullable ListenerRound> closingListeners = new AtomicReference<>();
  private final CompletableFuture<Void> sealed = new CompletableFuture<>();

  Session(
      Host host, TransactionManager transactions, SessionType<T> kind, StoredProfile<T> holding) {
    this.host = host;
    this.transactions = transactions;
    this.id = holding.address().id();
    this.owners = Owners.asSet(holding.owners());
    this.events = new SessionEvents<>(host, this, id, kind.listeners());
    Schema<T> schema = kind.source().schema();
    this.cell = new LiveValue<>(id, schema, holding.value(), host.callbacks(), this::changed);
    this.keeper = new LockedProfile<>(host, holding, schema, cell, events);
  }

  @Override
  public ProfileId id() {
    return id;
  }

  @Override
  public T get() {
    return cell.value().get();
  }

  @Override
  public CompletableFuture<T> update(UnaryOperator<T> change) {
    requireNonNull(change, "change");
    host.callbacks().requireOutsideFunction("update");
    return host.callbacks().deliver(cell.update(change));
  }

  @Override
  public CompletableFuture<Void> save() {
    host.callbacks().requireOutsideFunction("save");
    EscrowException refusal = cell.refusal();
    return host.callbacks()
        .deliver(
            refusal != null
                ? failedFuture(refusal)
                : events
                    .beforeSave(host.callbacks().isCallbackThread())
                    .thenCompose(
                        copiedIn -> {
                          long ticket = cell.ticket();
                          return host.loop().submit(() -> keeper.save(ticket));
                        }));
  }

  @Override
  public CompletableFuture<Void> release() {
    host.callbacks().requireOutsideFunction("release");
    end(EndReason.RELEASED, true);
    return host.callbacks().deliver(keeper.released());
  }

  /**
   * Starts to end the session in good order, unless it is ending already.
   *
   * @return completes when the game has had its last word
   */
  CompletableFuture<Void> end(EndReason reason, boolean calledByGame) {
    boolean inPlace = calledByGame && host.callbacks().isCallbackThread();
    ListenerRound hooks =
        new ListenerRound(
            host, id, state() == State.ENDED ? List.of() : events.closingCalls(reason));
    if (closingListeners.compareAndSet(null, hooks)) {
      hooks.over().thenRun(() -> sealAndRelease(reason));
      if (!inPlace) {
        hooks.queue();
      }
    }
    if (inPlace) {
      requireNonNull(closingListeners.get()).runHere();
    }
    return sealed;
  }

  private void sealAndRelease(EndReason reason) {
    if (state() != State.ENDED) {
      cell.seal(() -> new ProfileInactiveException(id, "its session has ended: " + reason));
    }
    host.loop().execute(() -> keeper.release(reason));
    sealed.complete(null);
  }

  /** Ends a session that the game never received, and so must not hear about. */
  void discard() {
    events.mute();
    end(EndReason.RELEASED, false);
  }

  @Override
  public State state() {
    return cell.state();
  }

  @Override
  public Set<String> owners() {
    return owners;
  }

  @Override
  public CompletableFuture<EndReason> ended() {
    return host.callbacks().deliver(keeper.ended());
  }

  @Override
  public TransactionManager transactions() {
    return transactions;
  }

  @Override
  public Object identity() {
    return this;
  }

  @Override
  public Participation<T> enlist(Timings timings) {
    return new SessionParty<>(host, keeper, cell);
  }

  @Override
  public Timings timings() {
    return host.timings();
  }

  SessionEvents<T> events() {
    return events;
  }

  Checked<T> value() {
    return cell.value();
  }

  LockedProfile<T> keeper() {
    return keeper;
  }

  private void changed() {
    keeper.noteChange();
    events.changed();
  }

  @Override
  public String toString() {
    return id.toString();
  }
}
