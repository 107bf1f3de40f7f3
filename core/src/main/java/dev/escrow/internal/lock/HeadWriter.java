package dev.escrow.internal.lock;

import dev.escrow.error.OutcomeUnknownException;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.payload.Chunks;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.storage.Item;
import dev.escrow.storage.Version;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The right to write one head: a {@link HeldLock}, or a stateless server's {@link
 * OptimisticWriter}.
 */
public abstract sealed class HeadWriter permits HeldLock, OptimisticWriter {
  final EventLoop loop;
  private final StorageClient client;
  private final Head acquired;
  private final Chunks chunks;
  private final boolean forced;
  private List<Item> listed;

  HeadWriter(
      EventLoop loop,
      StorageClient client,
      Chunks chunks,
      Head acquired,
      List<Item> listed,
      boolean forced) {
    this.loop = loop;
    this.client = client;
    this.chunks = chunks;
    this.acquired = acquired;
    this.listed = listed;
    this.forced = forced;
  }

  /** The head as the acquisition wrote it, or as an optimistic writer read it. */
  public Head acquired() {
    return acquired;
  }

  /** Whether the head was taken from a holder that had stopped. */
  public boolean wasForced() {
    return forced;
  }

  public Chunks chunks() {
    return chunks;
  }

  /**
   * The chunks that were listed before the acquisition. They are handed over once, and not kept.
   */
  public List<Item> takeListedChunks() {
    List<Item> taken = listed;
    listed = List.of();
    return taken;
  }

  /** Writes a head that may safely land later, or never. Returns its size. */
  public abstract CompletableFuture<Integer> write(Content content, StorageClient client);

  /**
   * Writes a head that is itself a commit, with a client that retries forever. It fails with an
   * {@link OutcomeUnknownException} unless the failure proves that the write never applies.
   */
  public abstract CompletableFuture<Integer> commit(
      Content content, boolean unlock, StorageClient client);

  /** Writes the last head and frees the lock, with a client that retries forever. */
  public abstract CompletableFuture<Void> unlock(Content content, StorageClient client);

  /** Frees the lock, and leaves the last head's content to recovery. */
  public abstract CompletableFuture<Void> abandon(StorageClient client);

  /** Whether no further write can apply. */
  public abstract boolean isOver();

  /** Gives up after someone else is seen to have changed the head, and returns what to throw. */
  public abstract RuntimeException lose();

  /** Whether a stored version shows that nobody else has written since this writer began. */
  abstract boolean isMine(Version stored);

  /** Reads the head, and fails if anyone else has written it. */
  public CompletableFuture<Void> confirm(StorageClient client) {
    return client
        .readHead(acquired.address())
        .thenAccept(
            head -> {
              if (head.isEmpty() || !isMine(head.get().version())) {
                throw lose();
              }
            });
  }

  /** Deletes the chunks that the successor did not take over, such as those of an erased player. */
  public CompletableFuture<Void> sweep() {
    if (chunks.isEmpty()) {
      return Futures.done();
    }
    return loop.trackCleanup(
        client
            .readHead(acquired.address())
            .thenAccept(
                head -> {
                  if (head.isEmpty() || !isMine(head.get().version())) {
                    chunks.collectAll(head.map(Head::content).orElse(Content.EMPTY));
                  }
                }));
  }
}
