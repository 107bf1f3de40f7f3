package dev.escrow.internal.lock;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.ProfileId;
import dev.escrow.error.LockLostException;
import dev.escrow.error.OutcomeUnknownException;
import dev.escrow.error.StorageFailedException;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Lock;
import dev.escrow.internal.payload.Chunks;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Version;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The right to write one head, for one epoch.
 *
 * <p>Invariant: every write has a fresh sequence and applies only over a lower or equal one of this
 * epoch. So a resend is harmless, and an acknowledged write shuts out every earlier one. Callers
 * write one head at a time, except that {@link #abandon} may overtake an unanswered write.
 */
public final class HeldLock extends HeadWriter {
  private final LockHandle handle;
  private final CompletableFuture<LockLostException> lost = new CompletableFuture<>();
  private Head lastSent;
  private long acknowledged;

  /** Whether the last head sent gives the lock up. */
  private boolean released;

  HeldLock(
      EventLoop loop,
      StorageClient client,
      Chunks chunks,
      LockHandle handle,
      Head acquired,
      List<Item> listed,
      boolean forced) {
    super(loop, client, chunks, acquired, listed, forced);
    this.handle = handle;
    this.lastSent = acquired;
    this.acknowledged = acquired.version().sequence();
    chunks.inherit(listed);
    chunks.collect(acquired.content());
  }

  public LockHandle handle() {
    return handle;
  }

  /** Null for a session. */
  public Lock.@Nullable Lease lease() {
    return handle.lock().lease();
  }

  /** Completes if someone is found to have taken the lock. */
  public CompletableFuture<LockLostException> lost() {
    return lost;
  }

  @Override
  public CompletableFuture<Integer> write(Content content, StorageClient client) {
    if (isOver()) {
      return failedFuture(lockLost());
    }
    Item head = advance(content, false);
    return client
        .send(call(head))
        .thenApply(
            written -> {
              if (!written) {
                throw lose();
              }
              acknowledge(head.version(), content);
              return head.size();
            });
  }

  @Override
  public CompletableFuture<Integer> commit(Content content, boolean unlock, StorageClient client) {
    if (isOver()) {
      return failedFuture(lockLost());
    }
    Head before = lastSent;
    Item head = advance(content, unlock);
    return client
        .sendDecisive(call(head))
        .whenComplete(
            (written, failure) -> {
              if (failure != null && Futures.cause(failure) instanceof StorageFailedException) {
                // Its caller is told that nothing changed, so no later unlock may resend it.
                lastSent = before.next(before.content(), false);
                released = false;
              } else if (failure != null && unlock) {
                handle.ended().complete(null);
              }
            })
        .thenCompose(written -> conclude(written, head.version(), content, unlock, client))
        .thenApply(landed -> head.size());
  }

  @Override
  public CompletableFuture<Void> unlock(Content content, StorageClient client) {
    if (isOver()) {
      return lost.isDone() ? failedFuture(lockLost()) : handle.ended().copy();
    }
    Item head = advance(content, true);
    return client
        .send(call(head))
        .thenCompose(written -> conclude(written, head.version(), content, true, client))
        .whenComplete((landed, failure) -> handle.ended().complete(null));
  }

  /** Resends the last head without the lock, which is right whatever became of its transaction. */
  @Override
  public CompletableFuture<Void> abandon(StorageClient client) {
    return unlock(lastSent.content(), client);
  }

  /**
   * Writes a session's last head of this epoch, on offer to a borrower. If that is rejected, either
   * an earlier send landed or the lock is lost, and taking the profile back will tell which.
   *
   * @return whether it is known to have applied
   */
  public CompletableFuture<Boolean> lend(Content content, String borrower, StorageClient client) {
    if (isOver()) {
      return failedFuture(lockLost());
    }
    lastSent = lastSent.next(content, false).lentTo(borrower);
    released = true;
    return client
        .send(call(lastSent.toItem()))
        .thenApply(
            written -> {
              if (written) {
                chunks().collectAll(content);
              } else {
                sweep();
              }
              return written;
            });
  }

  @Override
  public boolean isOver() {
    return lost.isDone() || released;
  }

  @Override
  public LockLostException lose() {
    LockLostException loss = lockLost();
    if (lost.complete(loss)) {
      sweep();
      handle.ended().complete(null);
    }
    return loss;
  }

  @Override
  boolean isMine(Version stored) {
    return stored.epoch() == acquired().version().epoch() && stored.sequence() >= acknowledged;
  }

  private Item advance(Content content, boolean unlock) {
    assert loop.isCurrent();
    lastSent = lastSent.next(content, unlock);
    released = unlock;
    return lastSent.toItem();
  }

  /** The lower bound keeps this holder out of a head that was pruned and then recreated late. */
  private StorageCall<Boolean> call(Item head) {
    Version version = head.version();
    return StorageCall.write(
        head, new Condition.Between(version.epoch(), acknowledged, version.sequence()));
  }

  private void acknowledge(Version version, Content content) {
    acknowledged = Math.max(acknowledged, version.sequence());
    if (version.equals(lastSent.version())) {
      chunks().collect(content);
    }
  }

  /** A rejection may come from a resend of a write that landed. Only the head can tell. */
  private CompletableFuture<Void> conclude(
      boolean written, Version version, Content content, boolean unlock, StorageClient client) {
    CompletableFuture<Head.Fate> fate =
        written
            ? completedFuture(Head.Fate.LANDED)
            : client
                .readHead(acquired().address())
                .thenApply(head -> head.map(it -> it.fateOf(version)).orElse(Head.Fate.UNKNOWN))
                .exceptionally(unreadable -> Head.Fate.UNKNOWN);
    return fate.thenAccept(
        known -> {
          switch (known) {
            case LANDED -> {
              acknowledge(version, content);
              if (unlock) {
                chunks().collectAll(content);
                handle.ended().complete(null);
              }
            }
            case LANDED_THEN_FORCED -> lose();
            case FORCED -> throw lose();
            case UNKNOWN -> {
              lose();
              throw new OutcomeUnknownException(
                  id(),
                  "the lock was taken, and the head no longer shows if the last write applied");
            }
          }
        });
  }

  private LockLostException lockLost() {
    return new LockLostException(id(), "another server or an operator has taken its lock");
  }

  private ProfileId id() {
    return acquired().address().id();
  }
}
