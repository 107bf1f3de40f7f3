package dev.escrow.internal.admin;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.escrow.admin.Admin;
import dev.escrow.admin.Finding;
import dev.escrow.error.CorruptDataException;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Beat;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.HolderRequest;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.format.Listing;
import dev.escrow.internal.format.Lock;
import dev.escrow.internal.format.Waiter;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.text.Texts;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds and mends what servers left behind. It always mends: a mere check runs it on {@link
 * DryStorage}. A scan is no snapshot, so it only raises suspicions, which later reads confirm.
 */
record Inspection(
    Job job,
    Consumer<Finding> findings,
    boolean verifyData,
    Sparing sparing,
    Heads heads,
    Servers servers) {
  static final Sparing NOTHING = (address, pending) -> completedFuture(false);

  /** Says whether an abandoned pending is to stay until {@link #settle} is called for it. */
  interface Sparing {
    CompletableFuture<Boolean> spares(Address address, Link pending);
  }

  Inspection(Job job, Consumer<Finding> findings, boolean verifyData, Sparing sparing) {
    this(job, findings, verifyData, sparing, new Heads(job), new Servers(job));
  }

  /** Frees a head that was spared, if it is still abandoned. */
  CompletableFuture<Void> settle(Address address) {
    return heads
        .read(address)
        .thenCompose(head -> head.isEmpty() ? Futures.done() : inspectHead(head.get(), NOTHING));
  }

  static boolean isUnreadable(Throwable failure) {
    return failure instanceof CorruptDataException || failure instanceof IncompatibleDataException;
  }

  /** Inspects the whole table, and shows each page to {@code also} afterwards. */
  CompletableFuture<Void> run(Function<List<Item>, CompletableFuture<?>> also) {
    return job.scan("", "", page -> inspectPage(page).thenCompose(done -> also.apply(page)))
        .thenRun(() -> servers.reaped().forEach(this::reportDead));
  }

  private CompletableFuture<Void> inspectPage(List<Item> page) {
    Map<String, List<Item>> partitions =
        page.stream().collect(groupingBy(it -> it.key().partition(), LinkedHashMap::new, toList()));
    return job.each(
        partitions.keySet(),
        partition ->
            Futures.done()
                .thenCompose(now -> inspect(partition, requireNonNull(partitions.get(partition))))
                .exceptionally(failure -> unreadable(partition, Futures.cause(failure))));
  }

  private CompletableFuture<Void> inspect(String partition, List<Item> items) {
    if (items.stream().anyMatch(it -> isEscrows(it) && Heads.isForeign(it))) {
      throw new CorruptDataException(null, "a record is damaged, or another program wrote it");
    }
    if (Journal.isJournal(partition)) {
      items.forEach(Recorded::in);
      return Futures.done();
    }
    if (partition.startsWith(Beat.SERVERS)) {
      return inspectServer(partition.substring(Beat.SERVERS.length()), items);
    }
    return Address.parse(partition)
        .map(address -> inspectProfile(address, Listing.parse(address, items)))
        .orElse(Futures.done());
  }

  private static boolean isEscrows(Item item) {
    Key key = item.key();
    return Recorded.isJournalRecord(item)
        || Heads.addressOfHead(item).isPresent()
        || (key.partition().startsWith(Beat.SERVERS) && key.sort().equals(Beat.SORT));
  }

  private CompletableFuture<Void> inspectServer(String server, List<Item> items) {
    List<Item> requests =
        items.stream().filter(item -> HolderRequest.isRequest(item.key())).toList();
    return servers
        .isDead(server)
        .thenCompose(
            dead -> job.each(dead ? requests : List.of(), it -> discardNote(null, server, it)));
  }

  private CompletableFuture<Void> inspectProfile(Address address, Listing listing) {
    Head head = listing.head();
    List<Item> suspects =
        listing.chunks().stream().filter(it -> head == null || !Heads.mayNeed(head, it)).toList();
    return job.each(listing.waiters(), this::inspectWaiter)
        .thenCompose(done -> heads.orphansAmong(address, suspects))
        .thenCompose(orphans -> job.each(orphans, chunk -> discardChunk(address, chunk)))
        .thenCompose(
            done ->
                head == null
                    ? Futures.done()
                    : verify(head, listing.chunks())
                        .thenCompose(verified -> inspectHead(head, sparing)));
  }

  private CompletableFuture<Void> inspectWaiter(Waiter waiter) {
    return hasStopped(waiter.server(), waiter.stateless())
        .thenCompose(
            dead ->
                dead
                    ? discardNote(waiter.address(), waiter.server(), waiter.toItem())
                    : Futures.done());
  }

  private CompletableFuture<Void> verify(Head head, List<Item> chunks) {
    Address address = head.address();
    return Futures.forAll(
            verifyData ? head.content().payloads() : List.of(),
            payload ->
                job.unpacker(address)
                    .unpack(payload, chunks)
                    .thenCompose(
                        data ->
                            address.inbox()
                                    && data.isPresent()
                                    && payload.equals(head.content().data())
                                ? inspectMail(address, data.get().bytes())
                                : Futures.done()))
        .exceptionallyCompose(
            failure -> {
              if (Futures.cause(failure) instanceof CorruptDataException damage) {
                String where = address.inbox() ? "the inbox of " : "";
                report(Finding.Kind.DAMAGED_DATA, address, where + damage.getMessage());
                return Futures.done();
              }
              return failedFuture(failure);
            });
  }

  private CompletableFuture<Void> inspectMail(Address inbox, byte[] stored) {
    return new UnclaimedMail(job, heads, servers, inbox)
        .explain(stored)
        .thenAccept(why -> why.ifPresent(it -> report(Finding.Kind.UNCLAIMED_MAIL, inbox, it)));
  }

  private CompletableFuture<Void> inspectHead(Head head, Sparing sparing) {
    Address address = head.address();
    if (head.erasing()) {
      report(Finding.Kind.UNFINISHED_ERASURE, address, address + " is being erased");
      return Futures.done();
    }
    Lock lock = head.lock();
    Content.Pending pending = head.content().pending();
    if (lock == null && pending == null) {
      return Futures.done();
    }
    return (lock == null ? isPendingAbandoned(head) : hasStopped(lock.server(), lock.isStateless()))
        .thenCompose(
            abandoned ->
                abandoned && pending != null
                    ? sparing.spares(address, pending.link())
                    : completedFuture(!abandoned))
        .thenCompose(stays -> stays ? Futures.done() : freeIfUnchanged(head));
  }

  /**
   * A stateless server writes a pending with no lock. An undecided one may be a trade in progress,
   * and a decided one is left for the next write, until it would keep its record from being pruned.
   */
  private CompletableFuture<Boolean> isPendingAbandoned(Head head) {
    if (!isOptimistic(head)) {
      return completedFuture(true);
    }
    Instant prunable = job.now().minus(Admin.SHORTEST_RETENTION);
    Link pending = requireNonNull(head.content().pending()).link();
    Ledger ledger = new Ledger(job);
    return ledger
        .read(pending)
        .thenCompose(
            decided ->
                decided.isEmpty()
                    ? waitOutLease()
                        .thenCompose(waited -> ledger.read(pending))
                        .thenApply(Optional::isEmpty)
                    : completedFuture(decided.get().entry().time().isBefore(prunable)));
  }

  private static boolean isOptimistic(Head head) {
    return head.lock() == null && head.version().sequence() == 0;
  }

  /** A stateless server has no beat, so it gets the time of its lease to move on. */
  private CompletableFuture<Boolean> hasStopped(String server, boolean stateless) {
    return stateless ? waitOutLease() : servers.isDead(server);
  }

  private CompletableFuture<Boolean> waitOutLease() {
    return job.loop().sleep(Lock.Lease.STATELESS_TTL).thenApply(waited -> true);
  }

  /** A server that closed after the scan passed has no beat either, but has let go. */
  private CompletableFuture<Void> freeIfUnchanged(Head head) {
    Address address = head.address();
    return heads
        .read(address)
        .thenCompose(
            now -> {
              if (now.isEmpty() || !now.get().version().equals(head.version())) {
                return Futures.done();
              }
              // If the write is rejected, it landed earlier or a server has taken over.
              return heads
                  .free(head)
                  .thenCompose(written -> heads.sweep(address))
                  .thenRun(() -> reportAbandoned(head));
            });
  }

  private void reportDead(String server) {
    report(
        Finding.Kind.DEAD_SERVER, null, "server " + Texts.quote(server) + " has stopped beating");
  }

  private void reportAbandoned(Head head) {
    Address address = head.address();
    if (head.lock() != null) {
      String server = Texts.quote(head.lock().server());
      report(Finding.Kind.DEAD_LOCK, address, address + " is locked by dead server " + server);
    }
    // A stateless server leaves its pendings for the next write to settle.
    if (head.content().pending() != null && !isOptimistic(head)) {
      report(Finding.Kind.DANGLING_PENDING, address, address + " has an unsettled transaction");
    }
  }

  private CompletableFuture<Void> discardChunk(Address address, Item chunk) {
    String problem = address + " does not need " + Texts.quote(chunk.key().sort());
    return job.send(StorageCall.delete(chunk))
        .thenRun(() -> report(Finding.Kind.ORPHAN_CHUNK, address, problem));
  }

  private CompletableFuture<Void> discardNote(@Nullable Address line, String server, Item note) {
    String problem =
        "dead server "
            + Texts.quote(server)
            + (line == null ? " has a request waiting" : " is in line for " + line);
    return job.send(StorageCall.delete(note))
        .thenRun(() -> report(Finding.Kind.STALE_NOTE, line, problem));
  }

  private @Nullable Void unreadable(String partition, Throwable failure) {
    if (!isUnreadable(failure)) {
      throw new CompletionException(failure);
    }
    report(
        Finding.Kind.UNREADABLE_RECORD,
        Address.parse(partition).orElse(null),
        "in partition " + Texts.quote(partition) + ": " + failure.getMessage());
    return null;
  }

  private void report(Finding.Kind kind, @Nullable Address address, String description) {
    findings.accept(new Finding(kind, Optional.ofNullable(address).map(Address::id), description));
  }
}
