package dev.escrow.simulation;

import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Beat;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Journal;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Storage;
import dev.escrow.storage.Version;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Traces each change as it reaches the table, however late. Beats are left out. */
final class Wiretap extends ForwardingStorage {
  private final World world;

  Wiretap(Storage table, World world) {
    super(table);
    this.world = world;
  }

  @Override
  public CompletableFuture<Boolean> write(Item item, Condition condition) {
    CompletableFuture<Boolean> written = super.write(item, condition);
    return item.key().sort().equals(Beat.SORT) && item.version().sequence() > 0
        ? written
        : noted(written, done -> (done ? "wrote " : "rejected ") + describe(item));
  }

  @Override
  public CompletableFuture<Boolean> delete(Key key, Version version) {
    return noted(super.delete(key, version), done -> (done ? "deleted " : "kept ") + name(key));
  }

  @Override
  public CompletableFuture<Item> decide(Proposal proposal) {
    String asked = proposal.entry() == null ? "rule out " : "commit ";
    return noted(
        super.decide(proposal),
        record ->
            "%s%s in %s: the winner is %s"
                .formatted(
                    asked,
                    proposal.attempt(),
                    proposal.key().partition(),
                    Journal.parse(record, null).winner()));
  }

  private <R> CompletableFuture<R> noted(CompletableFuture<R> call, Function<R, String> text) {
    call.thenAccept(answer -> world.note("table", () -> text.apply(answer)));
    return call;
  }

  static String describe(Item item) {
    if (!item.key().sort().equals(Address.HEAD)) {
      return name(item.key());
    }
    Head head = Head.parse(Address.parse(item.key().partition()).orElseThrow(), item);
    Content.Pending pending = head.content().pending();
    StringBuilder text = new StringBuilder(name(item.key()));
    text.append(" v").append(head.version().epoch() % 1000);
    text.append('.').append(head.version().sequence());
    text.append(head.lock() == null ? " free" : " held by " + head.lock().server());
    text.append(head.erasing() ? " erasing" : "");
    text.append(pending == null ? "" : " pending " + pending.link().attempt());
    head.content().payloads().stream()
        .filter(payload -> payload.snapshot() != null)
        .map(payload -> payload.snapshot() + (payload.layers().isEmpty() ? "" : payload.layers()))
        .distinct()
        .forEach(stack -> text.append(" on ").append(stack));
    return text.toString();
  }

  private static String name(Key key) {
    return key.partition() + " " + key.sort();
  }
}
