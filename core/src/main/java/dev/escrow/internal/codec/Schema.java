package dev.escrow.internal.codec;

import dev.escrow.ProfileId;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.error.InvalidDataException;
import dev.escrow.error.TooLargeException;
import java.util.List;

/** A store's rules for its data: the only way to obtain a {@link Checked} value. */
public interface Schema<T> {
  /** The template, as having had every migration. */
  Checked<T> template();

  /**
   * Refuses a stored list of migrations that this server cannot open. Cheap: it reads no data.
   *
   * @throws IncompatibleDataException with both lists
   */
  void checkMigrations(ProfileId profile, List<String> stored);

  /**
   * Migrates, completes from the template, decodes and validates stored bytes.
   *
   * @throws IncompatibleDataException if they hold anything that this server would drop
   * @throws InvalidDataException if a migration or a validator refuses them
   */
  Checked<T> open(ProfileId profile, byte[] stored, List<String> migrations);

  /**
   * Takes stored JSON to a later list of migrations, with no validator. If that list is this
   * server's own, it also completes it from the template, as a load does.
   *
   * @throws IncompatibleDataException if this server lacks a migration between the two
   * @throws InvalidDataException if a migration fails
   */
  default byte[] upgrade(ProfileId profile, byte[] stored, List<String> from, List<String> to) {
    if (from.size() != to.size()) {
      throw new IncompatibleDataException(profile, "only the game's servers have its migrations");
    }
    return stored;
  }

  /**
   * Checks and isolates a value that replaces {@code previous}, which is itself returned if nothing
   * changed.
   *
   * @throws InvalidDataException if it fails a validator, or would not read back equal
   * @throws TooLargeException if its encoding is over the limit
   */
  Checked<T> accept(ProfileId profile, Checked<T> previous, T next);
}
