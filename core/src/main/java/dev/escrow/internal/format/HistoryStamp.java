package dev.escrow.internal.format;

import dev.escrow.storage.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a head says about its checkpoints. It holds the retention too, so that the operator's tool
 * and a server that lacks the setting leave no gap in the history.
 *
 * @param era a random number that only an erasure replaces. Readers ignore other eras' checkpoints.
 * @param life rises when the key is given data again after a deletion
 * @param written no earlier than the write that gave the head its data or its draft
 * @param copied when the last checkpoint was taken
 */
public record HistoryStamp(
    long era, long life, Instant written, Instant copied, Retention retention) {
  static final String NAME = "history";

  private static final long ERAS = 1_000_000_000_000L;
  private static final int NUMBERS = 6;

  /** The stamp of a profile that has had none. Its data is known to be as it is only from now. */
  public static HistoryStamp first(long random, Instant now, Retention retention) {
    return new HistoryStamp(random % ERAS, 0, now, Instant.EPOCH, retention);
  }

  /** A time in the future counts too, so that one wrong clock does not stop the checkpoints. */
  public boolean isCopyDue(Instant now) {
    return Duration.between(copied, now).abs().compareTo(retention.interval()) >= 0;
  }

  public boolean isSameLife(@Nullable HistoryStamp other) {
    return other != null && era == other.era && life == other.life;
  }

  public HistoryStamp with(Retention other) {
    return new HistoryStamp(era, life, written, copied, other);
  }

  public HistoryStamp writtenAt(Instant now) {
    return new HistoryStamp(era, life, now, copied, retention);
  }

  public HistoryStamp copiedAt(Instant now) {
    return new HistoryStamp(era, life, written, now, retention);
  }

  /** The next life's first value is copied as soon as it is superseded. */
  public HistoryStamp nextLife() {
    return new HistoryStamp(era, life + 1, written, Instant.EPOCH, retention);
  }

  static @Nullable HistoryStamp readOrNull(FieldReader fields) {
    if (!fields.has(NAME)) {
      return null;
    }
    List<Long> numbers = fields.wholes(NAME);
    if (numbers.size() != NUMBERS) {
      throw fields.damaged(NAME);
    }
    return new HistoryStamp(
        numbers.get(0),
        numbers.get(1),
        Instant.ofEpochMilli(numbers.get(2)),
        Instant.ofEpochMilli(numbers.get(3)),
        new Retention(Duration.ofSeconds(numbers.get(4)), Duration.ofSeconds(numbers.get(5))));
  }

  /** A list without names, since every write of the head pays for these bytes. */
  Value toValue() {
    return new Value.Values(
        Stream.of(
                era,
                life,
                written.toEpochMilli(),
                copied.toEpochMilli(),
                retention.keep().toSeconds(),
                retention.interval().toSeconds())
            .<Value>map(Value.Whole::new)
            .toList());
  }
}
