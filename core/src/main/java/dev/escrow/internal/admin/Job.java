package dev.escrow.internal.admin;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.Outcome;
import dev.escrow.ProfileId;
import dev.escrow.Result;
import dev.escrow.Timings;
import dev.escrow.error.OutcomeUnknownException;
import dev.escrow.internal.client.Monitor;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.engine.Engine;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.history.HistoryContext;
import dev.escrow.internal.lock.Liveness;
import dev.escrow.internal.payload.Unpacker;
import dev.escrow.internal.profile.ProfileReader;
import dev.escrow.internal.profile.Recovery;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.internal.tx.TransactionPlan;
import dev.escrow.storage.Item;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One operator's call: its way to storage and to the engine, and loops in bounded memory. */
final class Job {
  /** How many profiles are worked on at once. Each may hold 4 MiB. */
  static final int WIDTH = 16;

  private static final int CONCURRENT_REQUESTS = 32;

  private final OperatorSettings settings;
  private final Pace pace;
  private final EventLoop loop;

  private final StorageClient client;
  private final Callbacks callbacks;
  private final Engine engine;
  private long scanned;

  /** Any thread. */
  Job(OperatorSettings settings) {
    this.loop = new EventLoop(settings.scheduler());
    this.settings = settings;
    this.pace = new Pace(loop, settings.scanRate());
    Monitor monitor = new Monitor(loop, pace);
    this.client =
        new StorageClient(
            settings.storage(), loop, random(), monitor, timings(), CONCURRENT_REQUESTS);
    this.callbacks = new Callbacks(loop, null);
    this.engine =
        Engine.assemble(
            loop,
            client,
            random(),
            monitor,
            callbacks,
            timings(),
            random().lazyId("operator"),
            false,
            null,
            List.of());
  }

  /** Answers only when background work has ended too, so that a process may exit. Any thread. */
  <R> CompletableFuture<R> run(Supplier<CompletableFuture<R>> work) {
    CompletableFuture<R> result = loop().submit(work);
    return callbacks.deliver(
        Futures.ended(result)
            .thenComposeAsync(ended -> shutDown(), loop())
            .thenCompose(ended -> result));
  }

  EventLoop loop() {
    return loop;
  }

  RandomSource random() {
    return settings.random();
  }

  Timings timings() {
    return settings.timings();
  }

  /**
   * From its first lock on, the operator beats as a server does, and is recovered from as one is.
   */
  Engine engine() {
    return engine;
  }

  /** Runs a transaction. A server would wait for ever for its outcome, but a command must end. */
  CompletableFuture<Outcome> commit(TransactionPlan<?> plan) {
    return loop.within(
        timings().waitLimit().plus(timings().txTtl()),
        engine.transactions().run(plan).thenApply(Result::outcome),
        () -> new OutcomeUnknownException(null, "storage did not answer; run the call again"));
  }

  /** In a dry run nothing can be locked, so a transaction is taken to commit. */
  HistoryContext history() {
    return new HistoryContext(
        loop,
        client,
        callbacks,
        random(),
        timings(),
        engine.profiles(),
        plan ->
            isDry()
                ? completedFuture(new Outcome.Committed(requireNonNull(plan.id())))
                : commit(plan));
  }

  /** A client whose failures name the subject. */
  StorageClient client(@Nullable ProfileId subject) {
    return subject == null ? client : client.about(subject);
  }

  ProfileReader reader(Address address) {
    return new ProfileReader(loop, client, address);
  }

  Unpacker unpacker(Address address) {
    return new Unpacker(loop, address, client(address.id()));
  }

  Liveness liveness(Consumer<String> onReaped) {
    return new Liveness(loop, client, timings(), onReaped);
  }

  /** As {@link Recovery#recover}. */
  CompletableFuture<Content> recover(Head head) {
    return engine.recovery().recover(head, head.lock() != null, client(head.address().id()));
  }

  /** Whether writes have no effect, so that it is pointless to wait for one. */
  boolean isDry() {
    return settings.storage() instanceof DryStorage;
  }

  long scanned() {
    return scanned;
  }

  Instant now() {
    return settings.scheduler().now();
  }

  <R> CompletableFuture<R> send(StorageCall<R> call) {
    return client(null).send(call);
  }

  /** Hands over each page of a paced scan. */
  CompletableFuture<Void> scan(
      String partitionPrefix, String sortPrefix, Function<List<Item>, CompletableFuture<?>> visit) {
    AtomicReference<@Nullable String> cursor = new AtomicReference<>();
    return repeat(
        () ->
            pace.page(
                    limit ->
                        send(StorageCall.scan(partitionPrefix, sortPrefix, cursor.get(), limit)))
                .thenCompose(
                    page -> {
                      cursor.set(page.next());
                      scanned += page.items().size();
                      settings.progress().accept(scanned);
                      return visit.apply(page.items()).thenApply(visited -> page.next() != null);
                    }));
  }

  /** Runs an operation on each element, {@link #WIDTH} at a time, until one fails. */
  <E> CompletableFuture<Void> each(
      Collection<E> elements, Function<E, CompletableFuture<?>> operation) {
    return each(elements, WIDTH, operation);
  }

  /** With a width of one, the operations run in order. */
  <E> CompletableFuture<Void> each(
      Collection<E> elements, int width, Function<E, CompletableFuture<?>> operation) {
    Queue<E> left = new ArrayDeque<>(elements);
    Supplier<CompletableFuture<Boolean>> next =
        () ->
            left.isEmpty()
                ? completedFuture(false)
                : operation.apply(left.remove()).thenApply(done -> !left.isEmpty());
    return Futures.forAll(
        Collections.nCopies(Math.min(width, left.size()), next),
        lane -> repeat(lane).whenComplete((ended, failure) -> left.clear()));
  }

  /** Repeats a step for as long as it answers true, without a growing stack or chain. */
  CompletableFuture<Void> repeat(Supplier<CompletableFuture<Boolean>> step) {
    CompletableFuture<Void> ended = new CompletableFuture<>();
    repeat(step, ended);
    return ended;
  }

  private void repeat(Supplier<CompletableFuture<Boolean>> step, CompletableFuture<Void> ended) {
    loop.submit(step)
        .whenCompleteAsync(
            (again, failure) -> {
              if (failure == null && again) {
                repeat(step, ended);
              } else {
                Futures.complete(ended, null, failure);
              }
            },
            loop);
  }

  private CompletableFuture<Void> shutDown() {
    client.beginClosing();
    return loop()
        .awaitAtMost(timings().closeDeadline(), loop.idle())
        .thenCompose(idle -> loop.awaitAtMost(timings().requestTimeout(), engine.locks().leave()))
        .thenRun(client::stop);
  }
}
