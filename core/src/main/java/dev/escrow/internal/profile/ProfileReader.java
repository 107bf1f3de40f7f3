package dev.escrow.internal.profile;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.ProfileView;
import dev.escrow.error.BusyException;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.codec.Schema;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Listing;
import dev.escrow.internal.format.Lock;
import dev.escrow.internal.format.Payload;
import dev.escrow.internal.payload.Unpacker;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.storage.Item;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what is durable of a profile, without its lock and without writing. */
public record ProfileReader(EventLoop loop, StorageClient client, Address address) {
  private static final int MOST_READS = 10;

  /**
   * A head as it stood at some moment during the call.
   *
   * @param head its content has the pending settled, as the journal showed it
   * @param data null if nothing is saved
   */
  public record Durable(Head head, Unpacker.@Nullable Unpacked data) {}

  public ProfileReader {
    client = client.about(address.id());
  }

  /** Reads the head and the data's bytes; empty if there is no head. */
  public CompletableFuture<Optional<Durable>> read() {
    return read(MOST_READS);
  }

  /** Reads and decodes; empty if nothing is saved. */
  public <T> CompletableFuture<Optional<ProfileView<T>>> view(
      Schema<T> schema, Callbacks callbacks) {
    return read()
        .thenCompose(
            found -> {
              Unpacker.Unpacked data = found.map(Durable::data).orElse(null);
              if (data == null || found.get().head().erasing()) {
                return completedFuture(Optional.empty());
              }
              Supplier<Optional<ProfileView<T>>> decode =
                  () -> Optional.of(decode(schema, found.get().head(), data.bytes()));
              return callbacks.runOnWorker(decode);
            });
  }

  private <T> ProfileView<T> decode(Schema<T> schema, Head head, byte[] bytes) {
    Content content = head.content();
    return new ProfileView<>(
        address.id(),
        schema.open(address.id(), bytes, content.migrations()).get(),
        Owners.asSet(content.owners()),
        Optional.ofNullable(head.lock()).filter(Lock::isSession).map(Lock::server));
  }

  private CompletableFuture<Optional<Durable>> read(int readsLeft) {
    if (readsLeft == 0) {
      return failedFuture(
          new BusyException(address.id(), "its chunks were replaced during each of ten reads"));
    }
    return client
        .send(StorageCall.list(address.partition(), ""))
        .thenCompose(
            items -> {
              Listing listing = Listing.parse(address, items);
              return listing.head() == null
                  ? completedFuture(Optional.empty())
                  : resolve(listing.head())
                      .thenCompose(head -> unpack(head, listing.chunks(), readsLeft));
            });
  }

  /** With no winner yet the draft has not committed, so the data is the truth for now. */
  public CompletableFuture<Head> resolve(Head head) {
    Content.Pending pending = head.content().pending();
    if (pending == null) {
      return completedFuture(head);
    }
    return client
        .readJournal(pending.link().journal())
        .thenCompose(
            journal ->
                journal.isPresent() && journal.get().wonBy(pending.link().attempt())
                    ? completedFuture(head.with(head.content().resolvedBy(journal.get())))
                    : withoutPending(head));
  }

  /**
   * The draft may also have won, been settled and had its record pruned, all since the head was
   * read. So the data comes from a later head. Any other pending there began after this call.
   */
  private CompletableFuture<Head> withoutPending(Head earlier) {
    return client
        .readHead(address)
        .thenApply(later -> later.orElseGet(() -> earlier.with(Content.EMPTY)))
        .thenApply(head -> head.with(head.content().resolvedBy(null)));
  }

  private CompletableFuture<Optional<Durable>> unpack(Head head, List<Item> chunks, int readsLeft) {
    Payload data = head.content().data();
    if (data == null) {
      return completedFuture(Optional.of(new Durable(head, null)));
    }
    return new Unpacker(loop, address, client)
        .unpack(data, chunks)
        .thenCompose(
            bytes ->
                bytes.isPresent()
                    ? completedFuture(Optional.of(new Durable(head, bytes.get())))
                    : read(readsLeft - 1));
  }
}
