package dev.escrow.internal.tx;

import static java.util.Objects.requireNonNull;

import dev.escrow.Timings;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Checks the timings of one transaction or one shared handle. Any thread. */
public final class PerCallTimings {
  private PerCallTimings() {}

  /** Applies the game's change, and refuses it if it sets a timing that only a server can have. */
  public static Timings of(Timings current, UnaryOperator<Timings> change) {
    Timings changed = requireNonNull(change.apply(current), "timings");
    BiConsumer<String, Function<Timings, Duration>> requireUnset =
        (name, timing) -> {
          // A game may start again from the defaults, and so set none of these.
          if (!timing.apply(changed).equals(timing.apply(current))
              && !timing.apply(changed).equals(timing.apply(Timings.defaults()))) {
            throw new IllegalArgumentException(
                name + " cannot be changed for one call: set it with EscrowBuilder.timings");
          }
        };
    requireUnset.accept("autosave", Timings::autosave);
    requireUnset.accept("beat", Timings::beat);
    requireUnset.accept("deadAfter", Timings::deadAfter);
    requireUnset.accept("listenerDeadline", Timings::listenerDeadline);
    requireUnset.accept("closeDeadline", Timings::closeDeadline);
    return changed;
  }
}
