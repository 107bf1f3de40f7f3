package dev.escrow.internal.lock;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.error.OutcomeUnknownException;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.payload.Chunks;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Version;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Writes a free head without locking it. Each write raises the epoch, on the condition of the exact
 * version before it, so it is lock, write and unlock in one.
 */
public final class OptimisticWriter extends HeadWriter {
  private final RandomSource random;
  private final List<Item> listed;
  private Head stored;
  private boolean over;

  OptimisticWriter(
      EventLoop loop, StorageClient client, RandomSource random, Head read, List<Item> listed) {
    super(loop, client, new Chunks(loop, client, random, read.takenBy(null)), read, listed, false);
    this.random = random;
    this.listed = listed;
    this.stored = read;
  }

  /** A rejection may come from a resend of a write that landed. The failed try rules that out. */
  @Override
  public CompletableFuture<Integer> write(Content content, StorageClient client) {
    Head next = stored.takenBy(null).with(content);
    Item item = next.toItem();
    return client
        .send(StorageCall.write(item, Condition.exactly(stored.version())))
        .thenApply(
            written -> {
              if (!written) {
                throw lose();
              }
              acknowledge(next);
              return item.size();
            });
  }

  @Override
  public CompletableFuture<Integer> commit(Content content, boolean unlock, StorageClient client) {
    long token = random.epoch();
    Head next = stored.takenBy(null).with(content).stamped(token);
    Item item = next.toItem();
    return client
        .sendDecisive(StorageCall.write(item, Condition.exactly(stored.version())))
        .thenCompose(
            written ->
                written ? completedFuture(Optional.of(true)) : hasApplied(next, token, client))
        .thenApply(
            applied -> {
              if (!applied.orElseThrow(this::unknown)) {
                throw lose();
              }
              acknowledge(next);
              return item.size();
            });
  }

  /** There is no lock to free, so this only settles, which anyone else's write does as well. */
  @Override
  public CompletableFuture<Void> unlock(Content content, StorageClient client) {
    return Futures.ended(write(content, client));
  }

  @Override
  public CompletableFuture<Void> abandon(StorageClient client) {
    return Futures.done();
  }

  @Override
  public boolean isOver() {
    return over;
  }

  @Override
  public ConflictException lose() {
    if (!over) {
      over = true;
      sweep();
    }
    return new ConflictException();
  }

  @Override
  boolean isMine(Version version) {
    return version.equals(stored.version());
  }

  private CompletableFuture<Optional<Boolean>> hasApplied(
      Head written, long token, StorageClient client) {
    return client
        .readHead(written.address())
        .thenApply(
            head ->
                head.flatMap(
                    it ->
                        it.stamps()
                            .applied(it.version().epoch() - written.version().epoch(), token)))
        .exceptionally(unreadable -> Optional.empty());
  }

  /**
   * Only now is it certain that the listed chunks' writers had older heads, and can name them no
   * more.
   */
  private void acknowledge(Head written) {
    if (stored.version().equals(acquired().version())) {
      chunks()
          .inherit(
              listed.stream()
                  .filter(chunk -> chunk.version().epoch() < written.version().epoch())
                  .toList());
    }
    stored = written;
    chunks().collectAll(written.content());
  }

  private OutcomeUnknownException unknown() {
    lose();
    return new OutcomeUnknownException(
        stored.address().id(), "the head has changed too often to show if the write applied");
  }
}
