package dev.escrow.internal.admin;

import dev.escrow.Scheduler;
import dev.escrow.Timings;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.storage.Storage;
import java.util.function.LongConsumer;

/**
 * What an operator's builder has gathered.
 *
 * @param scanRate in read units a second
 */
public record OperatorSettings(
    Storage storage,
    Scheduler scheduler,
    RandomSource random,
    Timings timings,
    int scanRate,
    LongConsumer progress) {
  OperatorSettings dry() {
    Storage dry = new DryStorage(storage);
    return new OperatorSettings(dry, scheduler, random, timings, scanRate, progress);
  }
}
