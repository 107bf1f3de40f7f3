package dev.escrow.internal.lock;

import dev.escrow.internal.format.HolderRequest;
import dev.escrow.internal.format.Lock;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * One acquisition's id and signals, from before its first write until no head can name it. A lock
 * of this server's with no handle behind it is an orphan.
 */
public final class LockHandle {
  private final Lock lock;
  private final CompletableFuture<Void> asked = new CompletableFuture<>();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private Runnable onMail = () -> {};
  private Consumer<String> onAskedToLend = borrower -> {};
  private Runnable onMaybeLost = () -> {};
  private boolean maybeLost;

  LockHandle(Lock lock) {
    this.lock = lock;
  }

  Lock lock() {
    return lock;
  }

  /** Completes when someone asks the holder to let go. */
  public CompletableFuture<Void> asked() {
    return asked;
  }

  /** Completes when no head names this handle, or the server has given up on that. */
  public CompletableFuture<Void> ended() {
    return ended;
  }

  /** Sets what happens when mail arrives, and when the lock may be lost, even before this call. */
  public void listen(Runnable onMail, Runnable onMaybeLost) {
    this.onMail = onMail;
    this.onMaybeLost = onMaybeLost;
    if (maybeLost) {
      onMaybeLost.run();
    }
  }

  /** Sets what happens when a transaction elsewhere asks to borrow the profile. */
  public void onAskedToLend(Consumer<String> lend) {
    onAskedToLend = lend;
  }

  void receive(HolderRequest request) {
    switch (request.kind()) {
      case LEND -> Optional.ofNullable(request.borrower()).ifPresent(onAskedToLend);
      case RELEASE -> asked.complete(null);
      case MAIL -> onMail.run();
    }
  }

  void mayBeLost() {
    maybeLost = true;
    onMaybeLost.run();
  }
}
