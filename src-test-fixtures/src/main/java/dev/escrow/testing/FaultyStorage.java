package dev.escrow.testing;

import static java.util.Objects.requireNonNull;

import dev.escrow.internal.runtime.SystemScheduler;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Storage;
import dev.escrow.storage.StorageException;
import dev.escrow.storage.Version;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One server's connection to storage, which can be watched and made to fail. A request that has
 * been sent arrives even if its sender cancels it or dies. Thread-safe.
 */
public final class FaultyStorage implements Storage {
  private static final Key TABLE = new Key("", "");

  private final Storage table;
  private final Machine machine;
  private final Service service;
  private final List<Injection> injections = new CopyOnWriteArrayList<>();
  private volatile Function<Call, Fault> policy = call -> Fault.NONE;
  private volatile Injection heldByPolicy = unarmed();
  private volatile Supplier<Duration> roundTrip = () -> Duration.ZERO;
  private volatile Consumer<Call> onStart = call -> {};
  private volatile Consumer<Call> onEnd = call -> {};

  FaultyStorage(Storage table, Machine machine) {
    this(table, machine, Service.DIRECT);
  }

  FaultyStorage(Storage table, Machine machine, Service service) {
    this.table = requireNonNull(table, "storage");
    this.machine = machine;
    this.service = service;
  }

  /**
   * Wraps a storage in real time. A crash only cuts this connection for good; {@link
   * TestServer#inRealTime} stops the server's threads too.
   */
  public static FaultyStorage wrap(Storage storage) {
    return new FaultyStorage(storage, new Machine(new SystemScheduler(), 0));
  }

  /** The next call at any of these steps, or at any step at all if none is given. */
  public Calls next(Step... steps) {
    return every(steps).times(1);
  }

  /** Every call at any of these steps, or at any step at all if none is given. */
  public Calls every(Step... steps) {
    Set<Step> chosen = Set.of(steps);
    Predicate<Call> filter = call -> chosen.isEmpty() || chosen.contains(call.step());
    return new Calls(this, filter, 0, Long.MAX_VALUE);
  }

  /** Chooses the fault of each call that no injection hits, on the thread that makes the call. */
  public void policy(Function<Call, Fault> faults) {
    policy = requireNonNull(faults, "faults");
  }

  /** Lifts every injection, drops the policy, and lets held calls go on. */
  public void heal() {
    policy = call -> Fault.NONE;
    Injection held = heldByPolicy;
    heldByPolicy = unarmed();
    held.lift();
    List<Injection> armed = List.copyOf(injections);
    injections.removeAll(armed);
    armed.forEach(Injection::lift);
  }

  /** Makes each call take this long, half on the way there and half on the way back. */
  public void latency(Duration roundTrip) {
    latency(() -> roundTrip);
  }

  /** As {@link #latency(Duration)}, asking once for each call. */
  public void latency(Supplier<Duration> roundTrips) {
    roundTrip = requireNonNull(roundTrips, "roundTrips");
  }

  /** Adds a listener that hears of each call as it is made, with its fault, on that thread. */
  public synchronized void onCall(Consumer<Call> listener) {
    onStart = onStart.andThen(listener);
  }

  /** Adds a listener that hears of each call just before its reply or error reaches the server. */
  public synchronized void onReply(Consumer<Call> listener) {
    onEnd = onEnd.andThen(listener);
  }

  /**
   * Keeps every call from now on, but for {@link Step#isRoutine() routine} ones, in the result. A
   * load test should read {@link TestCluster#usage} instead, which keeps only counts.
   */
  public List<Call> record() {
    List<Call> calls = Collections.synchronizedList(new ArrayList<>());
    onCall(
        call -> {
          if (!call.step().isRoutine()) {
            calls.add(call);
          }
        });
    return calls;
  }

  @Override
  public CompletableFuture<Optional<Item>> read(Key key) {
    return sendRead(Step.ofRead(key), key, () -> table.read(key));
  }

  @Override
  public CompletableFuture<List<Item>> list(String partition, String sortPrefix) {
    Key key = new Key(partition, sortPrefix);
    return sendRead(Step.ofRead(key), key, () -> table.list(partition, sortPrefix));
  }

  @Override
  public CompletableFuture<Boolean> write(Item item, Condition condition) {
    return sendWrite(Step.ofWrite(item), item.key(), item, () -> table.write(item, condition));
  }

  @Override
  public CompletableFuture<Boolean> delete(Key key, Version version) {
    return sendWrite(Step.ofDelete(key), key, null, () -> table.delete(key, version));
  }

  @Override
  public CompletableFuture<Item> decide(Proposal proposal) {
    Step step = proposal.entry() == null ? Step.RULE_OUT : Step.DECIDE;
    return send(
        () -> new Call(step, proposal.key(), null, proposal, true, machine.world().nanoTime()),
        () -> table.decide(proposal));
  }

  @Override
  public CompletableFuture<Page> scan(
      String partitionPrefix, String sortPrefix, @Nullable String cursor) {
    Key key = new Key(partitionPrefix, sortPrefix);
    return sendRead(Step.SCAN, key, () -> table.scan(partitionPrefix, sortPrefix, cursor));
  }

  @Override
  public CompletableFuture<Page> scan(
      String partitionPrefix, String sortPrefix, @Nullable String cursor, int limit) {
    Key key = new Key(partitionPrefix, sortPrefix);
    return sendRead(Step.SCAN, key, () -> table.scan(partitionPrefix, sortPrefix, cursor, limit));
  }

  @Override
  public CompletableFuture<Void> verify() {
    return sendRead(Step.VERIFY, TABLE, table::verify);
  }

  @Override
  public int itemLimit() {
    return table.itemLimit();
  }

  Injection arm(Injection injection) {
    injections.add(injection);
    return injection;
  }

  private <T> CompletableFuture<T> sendRead(
      Step step, Key key, Supplier<CompletableFuture<T>> action) {
    return send(() -> new Call(step, key, null, null, false, machine.world().nanoTime()), action);
  }

  private <T> CompletableFuture<T> sendWrite(
      Step step, Key key, @Nullable Item item, Supplier<CompletableFuture<T>> action) {
    return send(() -> new Call(step, key, item, null, true, machine.world().nanoTime()), action);
  }

  private <T> CompletableFuture<T> send(
      Supplier<Call> tries, Supplier<CompletableFuture<T>> action) {
    if (!service.retries()) {
      return sendOnce(tries.get(), action);
    }
    CompletableFuture<T> reply = new CompletableFuture<>();
    sendWithRetries(tries, action, 1, reply);
    return reply;
  }

  /** Each try is a call of its own, with its own fault. Cancelling the reply stops the tries. */
  private <T> void sendWithRetries(
      Supplier<Call> tries,
      Supplier<CompletableFuture<T>> action,
      int number,
      CompletableFuture<T> reply) {
    if (reply.isDone()) {
      return;
    }
    Call call = tries.get();
    sendOnce(call, action)
        .whenComplete(
            (value, error) -> {
              if (error == null) {
                reply.complete(value);
                return;
              }
              Optional<Duration> backoff =
                  error instanceof StorageException e && e.kind() == StorageException.Kind.RETRY
                      ? service.backoff(call, number)
                      : Optional.empty();
              Runnable again = () -> sendWithRetries(tries, action, number + 1, reply);
              backoff.ifPresentOrElse(
                  pause -> machine.schedule(pause, again),
                  () -> reply.completeExceptionally(afterEarlierTries(error, number)));
            });
  }

  /** A refusal of a later try says nothing of the earlier ones, which may have applied. */
  private static Throwable afterEarlierTries(Throwable error, int tries) {
    return tries > 1
            && error instanceof StorageException e
            && e.kind() == StorageException.Kind.REFUSED
        ? new StorageException(StorageException.Kind.FATAL, "a retry was refused", e)
        : error;
  }

  private <T> CompletableFuture<T> sendOnce(Call call, Supplier<CompletableFuture<T>> action) {
    if (machine.isDead()) {
      return new CompletableFuture<>();
    }
    Injection cause = chooseFault(call);
    onStart.accept(call);
    Duration oneWay = Duration.ofNanos(roundTrip.get().toNanos() / 2);
    Supplier<CompletableFuture<T>> arrival = () -> service.serve(call, action);
    return new Flight<>(call, arrival, machine, oneWay, onEnd).start(cause::hold);
  }

  private Injection chooseFault(Call call) {
    for (Injection injection : injections) {
      if (injection.strikes(call)) {
        return injection;
      }
    }
    Injection cause = heldByPolicy;
    call.suffer(policy.apply(call));
    return cause;
  }

  private static Injection unarmed() {
    return new Injection(call -> false, 0, 0, Fault.NONE);
  }
}
