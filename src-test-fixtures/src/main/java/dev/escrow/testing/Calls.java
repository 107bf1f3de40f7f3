package dev.escrow.testing;

import static java.util.Objects.requireNonNull;

import java.util.function.Predicate;

/** Chooses the calls that a fault will hit. Nothing happens until {@link #inject}. Immutable. */
public final class Calls {
  private final FaultyStorage storage;
  private final Predicate<Call> filter;
  private final long skip;
  private final long times;

  Calls(FaultyStorage storage, Predicate<Call> filter, long skip, long times) {
    if (skip < 0 || times < 1) {
      throw new IllegalArgumentException("cannot skip " + skip + " calls and then hit " + times);
    }
    this.storage = storage;
    this.filter = filter;
    this.skip = skip;
    this.times = times;
  }

  /** Only calls on the profile with this key, or on its inbox, in any store. */
  public Calls of(String key) {
    return where(call -> call.profile().filter(id -> id.key().equals(key)).isPresent());
  }

  /** Only calls that pass this test. */
  public Calls where(Predicate<Call> test) {
    return new Calls(storage, filter.and(test), skip, times);
  }

  /** Spares this many matching calls first. */
  public Calls skip(int calls) {
    return new Calls(storage, filter, calls, times);
  }

  /** Hits this many calls. */
  public Calls times(int calls) {
    return new Calls(storage, filter, skip, calls);
  }

  /** Arms the fault. Where several match one call, the one armed first has it. */
  public Injection inject(Fault fault) {
    return storage.arm(new Injection(filter, skip, times, requireNonNull(fault, "fault")));
  }
}
