package dev.escrow.internal.admin;

import dev.escrow.Scheduler;
import dev.escrow.Timings;
import dev.escrow.internal.async.Dice;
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
    Dice dice,
    Timings timings,
    int scanRate,
    LongConsumer progress) {
  boolean isDry() {
    return storage instanceof DryStorage;
  }

  OperatorSettings dry() {
    return isDry()
        ? this
        : new OperatorSettings(
            new DryStorage(storage), scheduler, dice, timings, scanRate, progress);
  }
}
