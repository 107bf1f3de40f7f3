package dev.escrow.cli;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a time from the command line. One with no offset could mean several, so it is refused. */
final class Moment implements ITypeConverter<Instant> {
  @Override
  public Instant convert(String text) {
    try {
      return OffsetDateTime.parse(text).toInstant();
    } catch (DateTimeParseException malformed) {
      throw new TypeConversionException(
          "give a time with its offset, such as 2030-01-04T18:00Z or 2030-01-04T19:00+01:00");
    }
  }
}
