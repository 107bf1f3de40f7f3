package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.ProfileId;
import dev.escrow.Timings;
import dev.escrow.internal.client.Host;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.lock.Liveness;
import dev.escrow.internal.payload.Unpacker;
import dev.escrow.internal.profile.ProfileReader;
import dev.escrow.internal.profile.Recovery;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.RandomSource;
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
  private final Host host;
  private @Nullable Engine engine;
  private long scanned;

  /** Any thread. */
  Job(OperatorSettings settings) {
    EventLoop loop = new EventLoop(settings.scheduler());
    this.settings = settings;
    this.pace = new Pace(loop, settings.scanRate());
    this.host =
        new Host(
            settings.storage(),
            loop,
            settings.random(),
            null,
            settings.timings(),
            pace,
            CONCURRENT_REQUESTS);
  }

  /** Answers only when background work has ended too, so that a process may exit. Any thread. */
  <R> CompletableFuture<R> run(Supplier<CompletableFuture<R>> work) {
    CompletableFuture<R> result = loop().submit(work);
    return host.callbacks()
        .deliver(
            Futures.ended(result)
                .thenComposeAsync(ended -> shutDown(), loop())
                .thenCompose(ended -> result));
  }

  EventLoop loop() {
    return host.loop();
  }

  RandomSource random() {
    return settings.random();
  }

  Timings timings() {
    return settings.timings();
  }

  Engine engine() {
    if (engine == null) {
      engine = new Engine(host);
    }
    return engine;
  }

  /** A sender whose failures name the subject. */
  StorageClient client(@Nullable ProfileId subject) {
    return host.client(subject);
  }

  ProfileReader viewer(Address address) {
    return new ProfileReader(host, address);
  }

  Unpacker unpacker(Address address) {
    return new Unpacker(host, address, client(address.id()));
  }

  Liveness liveness(Consumer<String> onReaped) {
    return new Liveness(host, onReaped);
  }

  /** As {@link Recovery#recover}. */
  CompletableFuture<Content> recover(Head head) {
    return Recovery.recover(host, client(head.address().id()), head);
  }

  /** Whether writes have no effect, so that it is pointless to wait for one. */
  boolean isDry() {
    return settings.isDry();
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
    host.loop()
        .submit(step)
        .whenCompleteAsync(
            (again, failure) -> {
              if (failure == null && again) {
                repeat(step, ended);
              } else {
                Futures.complete(ended, null, failure);
              }
            },
            host.loop());
  }

  private CompletableFuture<Void> shutDown() {
    host.beginClosing();
    return loop()
        .awaitAtMost(timings().closeDeadline(), host.inFlight().idle())
        .thenCompose(
            idle ->
                engine == null
                    ? Futures.done()
                    : loop().awaitAtMost(timings().requestTimeout(), engine.leave()))
        .thenRun(host::stop);
  }
}
