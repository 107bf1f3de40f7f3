package dev.escrow.internal.format;

import dev.escrow.storage.Value;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a transaction.
 *
 * @param journal the partition of its journal record
 */
public record Link(String journal, String attempt) {
  /** Random bits, then the second and the number of changed parties, in base 36. */
  private static final Pattern STAMPED = Pattern.compile("[\\w-]{16}([0-9a-z]{6})([0-9a-z]{1,4})");

  private static final int RADIX = 36;

  /** The seconds count from 2020, so that six digits last until 2088, and start again then. */
  private static final long FIRST_SECOND = 1_577_836_800;

  private static final long SECONDS = 2_176_782_336L;

  /**
   * What an attempt's name says of it. A table backup may lose the record, and then only this tells
   * it from one that was pruned, and whether all its parties have been found.
   */
  public record Stamp(Instant time, int changedParties) {}

  /** This link, with the stamp after its attempt's random token. */
  public Link with(Stamp stamp) {
    long second = Math.floorMod(stamp.time.getEpochSecond() - FIRST_SECOND, SECONDS);
    String digits = Long.toString(SECONDS + second, RADIX).substring(1);
    return new Link(journal, attempt + digits + Integer.toString(stamp.changedParties, RADIX));
  }

  /** Empty if release 0.1.0 made the attempt. */
  public Optional<Stamp> stamp() {
    Matcher parts = STAMPED.matcher(attempt);
    if (!parts.matches()) {
      return Optional.empty();
    }
    Instant time = Instant.ofEpochSecond(FIRST_SECOND + Long.parseLong(parts.group(1), RADIX));
    return Optional.of(new Stamp(time, Integer.parseInt(parts.group(2), RADIX)));
  }

  static @Nullable Link readOrNull(FieldReader fields, String name) {
    return fields.has(name) ? read(fields, name) : null;
  }

  static Link read(FieldReader fields, String name) {
    String[] parts = fields.text(name).split(" ", 2);
    if (parts.length != 2 || !Journal.isJournal(parts[0])) {
      throw fields.damaged(name);
    }
    return new Link(parts[0], parts[1]);
  }

  Value toValue() {
    return new Value.Text(journal + " " + attempt);
  }
}
