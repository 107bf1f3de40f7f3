package dev.escrow.internal.holding;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.ProfileView;
import dev.escrow.error.BusyException;
import dev.escrow.internal.data.Schema;
import dev.escrow.internal.io.Call;
import dev.escrow.internal.io.Host;
import dev.escrow.internal.io.Sender;
import dev.escrow.internal.payload.Unpacker;
import dev.escrow.internal.record.Address;
import dev.escrow.internal.record.Content;
import dev.escrow.internal.record.Head;
import dev.escrow.internal.record.Listing;
import dev.escrow.internal.record.Lock;
import dev.escrow.internal.record.Payload;
import dev.escrow.storage.Item;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what is durable of a profile, without its lock and without writing. */
public final class Viewer {
  private static final int MOST_READS = 10;

  /**
   * A head as it stood at some moment during the call.
   *
   * @param head its content has the pending settled, as the journal showed it
   * @param data null if nothing is saved
   */
  public record Durable(Head head, Unpacker.@Nullable Unpacked data) {}

  private final Host host;
  private final Address address;
  private final Sender sender;

  public Viewer(Host host, Address address) {
    this.host = host;
    this.address = address;
    this.sender = host.sender(address.id());
  }

  /** Reads the head and the data's bytes; empty if there is no head. */
  public CompletableFuture<Optional<Durable>> read() {
    return read(MOST_READS);
  }

  /** Reads and decodes; empty if nothing is saved. */
  public <T> CompletableFuture<Optional<ProfileView<T>>> view(Schema<T> schema) {
    return read()
        .thenCompose(
            found -> {
              Unpacker.Unpacked data = found.map(Durable::data).orElse(null);
              if (data == null || found.get().head().erasing()) {
                return completedFuture(Optional.empty());
              }
              Supplier<Optional<ProfileView<T>>> decode =
                  () -> Optional.of(decode(schema, found.get().head(), data.bytes()));
              return host.loop().work(() -> host.callbacks().runFunction(decode));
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
          new BusyException(address.id(), "its snapshot was replaced during each of ten reads"));
    }
    return sender
        .send(Call.list(address.partition(), ""))
        .thenCompose(
            items -> {
              Listing listing = Listing.parse(address, items);
              return listing.head() == null
                  ? completedFuture(Optional.empty())
                  : settle(listing.head())
                      .thenCompose(head -> unpack(head, listing.chunks(), readsLeft));
            });
  }

  /** With no winner yet the draft has not committed, so the data is the truth for now. */
  public CompletableFuture<Head> settle(Head head) {
    Content.Pending pending = head.content().pending();
    if (pending == null) {
      return completedFuture(head);
    }
    return sender
        .readJournal(pending.link().journal())
        .thenCompose(
            journal ->
                journal.isPresent() && journal.get().wonBy(pending.link().attempt())
                    ? completedFuture(head.with(head.content().settledBy(journal.get())))
                    : withoutPending(head));
  }

  /**
   * The draft may also have won, been settled and had its record pruned, all since the head was
   * read. So the data comes from a later head. Any other pending there began after this call.
   */
  private CompletableFuture<Head> withoutPending(Head earlier) {
    return sender
        .readHead(address)
        .thenApply(later -> later.orElseGet(() -> earlier.with(Content.EMPTY)))
        .thenApply(head -> head.with(head.content().settledBy(null)));
  }

  private CompletableFuture<Optional<Durable>> unpack(Head head, List<Item> chunks, int readsLeft) {
    Payload data = head.content().data();
    if (data == null) {
      return completedFuture(Optional.of(new Durable(head, null)));
    }
    return new Unpacker(host, address, sender)
        .unpack(data, chunks)
        .thenCompose(
            bytes ->
                bytes.isPresent()
                    ? completedFuture(Optional.of(new Durable(head, bytes.get())))
                    : read(readsLeft - 1));
  }
}
