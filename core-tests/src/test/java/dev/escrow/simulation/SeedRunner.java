package dev.escrow.simulation;

import java.util.Optional;
import java.util.function.LongFunction;

/** Runs a seed and gives its failure, in the JDK's types so that another class loader can ask. */
public final class SeedRunner implements LongFunction<Optional<String>> {
  @Override
  public Optional<String> apply(long seed) {
    return Optional.ofNullable(Simulation.run(seed, false).violation()).map(Object::toString);
  }
}
