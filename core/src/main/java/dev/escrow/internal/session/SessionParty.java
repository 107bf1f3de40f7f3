package dev.escrow.internal.session;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.error.EscrowException;
import dev.escrow.internal.client.Host;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.codec.Schema;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.profile.StoredProfile;
import dev.escrow.internal.runtime.AsyncMutex;
import dev.escrow.internal.runtime.Deadline;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.tx.Participation;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A session in one transaction. It is made off the loop, and holds later updates back from then.
 */
final class SessionParty<T> implements Participation<T> {
  private final Host host;
  private final LockedProfile<T> keeper;
  private final LiveValue<T> cell;
  private final long hold;
  private AsyncMutex.@Nullable Ticket turn;
  private boolean begun;
  private boolean blocked;

  SessionParty(Host host, LockedProfile<T> keeper, LiveValue<T> cell) {
    this.host = host;
    this.keeper = keeper;
    this.cell = cell;
    this.hold = cell.hold();
  }

  @Override
  public Address address() {
    return holding().address();
  }

  @Override
  public Schema<T> schema() {
    return keeper.schema();
  }

  @Override
  public CompletableFuture<Void> enqueue() {
    try {
      turn = keeper.enqueue();
      return turn.granted();
    } catch (EscrowException refusal) {
      return failedFuture(refusal);
    }
  }

  @Override
  public CompletableFuture<Void> lock(Deadline deadline) {
    return Futures.done();
  }

  @Override
  public StoredProfile<T> holding() {
    return keeper.holding();
  }

  @Override
  public Checked<T> begin() {
    begun = true;
    return cell.begin(hold);
  }

  @Override
  public boolean isBrief() {
    return false;
  }

  @Override
  public void block() {
    blocked = true;
    keeper.block();
  }

  @Override
  public CompletableFuture<Void> finish(@Nullable Checked<T> committed) {
    if (blocked) {
      keeper.unblock();
    }
    if (committed != null) {
      holding().snapshotIfDue();
    }
    CompletableFuture<Void> ended =
        begun && cell.tryEnd(hold, committed)
            ? Futures.done()
            : host.loop().perform(() -> cell.end(hold, committed));
    return ended.whenComplete(
        (done, failure) -> {
          keeper.noteSaved();
          if (blocked) {
            keeper.announceUnblocked();
          }
          if (turn != null) {
            turn.leave();
          }
        });
  }

  @Override
  public void leaveToRecovery() {
    keeper.leaveToRecovery();
  }
}
