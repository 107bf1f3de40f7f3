package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.escrow.Changes;
import dev.escrow.error.BusyException;
import dev.escrow.error.CorruptDataException;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.codec.json.Json;
import dev.escrow.internal.codec.value.Refusal;
import dev.escrow.internal.diff.ChangeLog;
import dev.escrow.internal.diff.Replay;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.format.Payload;
import dev.escrow.internal.mail.InboxSchema;
import dev.escrow.internal.payload.Chunks;
import dev.escrow.internal.runtime.Futures;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Brings one head up to date, by applying the changes of the transactions that it lacks. */
final class CatchUp {
  private final Job job;
  private final Chain chain;
  private final List<String> quantities;
  private final List<Recorded> accepted = new ArrayList<>();

  CatchUp(Job job, Chain chain, List<String> quantities) {
    this.job = job;
    this.chain = chain;
    this.quantities = quantities;
  }

  /** Whether the transaction comes straight after those that the head has had or will get. */
  boolean isNext(Recorded record) {
    Link newest =
        accepted.isEmpty() ? chain.content().last() : accepted.get(accepted.size() - 1).link();
    return Objects.equals(chain.previousOf(record), newest);
  }

  /** Why the next transaction cannot be applied, if it cannot. It holds no profile data. */
  CompletableFuture<Optional<String>> obstacleTo(Recorded record) {
    ChangeLog log = memberOf(record).changes();
    Content content = chain.content();
    if (log.status() != Changes.Status.KEPT) {
      return obstacle(
          log.status() == Changes.Status.TOO_LARGE
              ? "its changes were too large to keep"
              : "its changes were not recorded");
    }
    if (log.read().list().stream().anyMatch(it -> it.path().isEmpty() && it.after().isEmpty())) {
      return obstacle("it deletes the profile");
    }
    if (content.data() == null && !chain.address().inbox()) {
      return obstacle("nothing is saved to apply its changes to");
    }
    Entry.Member member = memberOf(record);
    // An erasure clears the head's link, so a key's next life looks as if it lacked the first.
    if (member.previous() == null
        && member.event() != Entry.Event.NEW_OWNERS
        && !content.owners().isEmpty()
        && member.owners().stream().noneMatch(content.owners()::contains)) {
      return obstacle("it has other owners, so the key may have been erased and used again");
    }
    if (log.migrations() != content.migrations().size()) {
      return obstacle("the data has had other migrations than its changes are for");
    }
    return withReplay(
            replay ->
                replay.apply(log.read().list()).stream()
                    .findFirst()
                    .map(
                        it ->
                            "change %d does not fit the data: %s"
                                .formatted(
                                    log.read().list().indexOf(it.change()) + 1,
                                    it.problem().name().toLowerCase(Locale.ROOT))))
        .exceptionallyCompose(
            failure ->
                Futures.cause(failure) instanceof CorruptDataException
                    ? obstacle("the data is damaged")
                    : failedFuture(failure));
  }

  void accept(Recorded record) {
    accepted.add(record);
  }

  List<Recorded> accepted() {
    return accepted;
  }

  /** Stores the result, unless the head has changed since it was read. */
  CompletableFuture<Boolean> write() {
    Heads heads = new Heads(job);
    Head read = chain.head();
    // Chunks are safe from a sweep only while the head has their epoch, so that is raised first.
    Head free =
        read == null
            ? Head.created(chain.address(), job.random().epoch(), null)
            : read.takenBy(null);
    return heads
        .replace(read, free)
        .thenCompose(
            written ->
                !written
                    ? completedFuture(false)
                    : pack(free)
                        .thenCompose(
                            data -> heads.replace(free, free.next(contentWith(data), true))));
  }

  private CompletableFuture<Payload> pack(Head free) {
    StorageClient client = job.client(chain.address().id());
    return withReplay(replay -> Json.STANDARD.print(replay.tree(), Integer.MAX_VALUE))
        .thenCompose(
            bytes -> new Chunks(job.loop(), client, job.random(), free).storeWhole(bytes, client));
  }

  private Content contentWith(Payload data) {
    Recorded newest = accepted.get(accepted.size() - 1);
    Content old = chain.content();
    return new Content.Pending(
            newest.link(),
            memberOf(newest).owners(),
            old.migrations(),
            data,
            null,
            old.attributes())
        .applied(old.history());
  }

  /** The data is read again each time, so that few profiles are in memory at once. */
  private <R> CompletableFuture<R> withReplay(Function<Replay, R> use) {
    Payload data = chain.content().data();
    CompletableFuture<byte[]> stored =
        data == null
            ? completedFuture(InboxSchema.INSTANCE.template().bytes())
            : job.unpacker(chain.address())
                .unpack(data, List.of())
                .thenApply(
                    found ->
                        found
                            .orElseThrow(
                                () ->
                                    new BusyException(chain.address().id(), "a server is using it"))
                            .bytes());
    return stored.thenCompose(
        bytes ->
            job.loop()
                .work(
                    () -> {
                      JsonNode tree =
                          Refusal.reportedFor(
                              chain.address().id(), "the data", () -> Json.STANDARD.parse(bytes));
                      Replay replay = new Replay(tree, quantities);
                      accepted.forEach(it -> replay.apply(memberOf(it).changes().read().list()));
                      return use.apply(replay);
                    }));
  }

  private Entry.Member memberOf(Recorded record) {
    return record.entry().memberAt(chain.address()).orElseThrow();
  }

  private static CompletableFuture<Optional<String>> obstacle(String why) {
    return completedFuture(Optional.of(why));
  }
}
