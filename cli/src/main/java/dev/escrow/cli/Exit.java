package dev.escrow.cli;

import dev.escrow.admin.AmbiguousOwnerException;
import dev.escrow.error.BusyException;
import dev.escrow.error.CorruptDataException;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.error.InvalidDataException;
import dev.escrow.error.ProfileLockedException;

/** The exit codes. */
enum Exit {
  DONE(0, "done"),
  FAILED(1, "storage or a file failed; it is safe to run the command again"),
  USAGE(2, "the command line is wrong"),
  NOT_FOUND(3, "no such profile, owner or transaction"),
  REFUSED(4, "locked, changed, ambiguous, or not confirmed"),
  BAD_FILE(5, "the file that was given is bad, and nothing changed"),
  PROBLEMS(6, "the table has problems that are not mended");

  final int code;
  final String meaning;

  Exit(int code, String meaning) {
    this.code = code;
    this.meaning = meaning;
  }

  static Exit after(Throwable failure) {
    if (failure instanceof AmbiguousOwnerException) {
      return REFUSED;
    }
    if (failure instanceof IllegalArgumentException) {
      return USAGE;
    }
    if (failure instanceof ProfileLockedException || failure instanceof BusyException) {
      return REFUSED;
    }
    if (failure instanceof CorruptDataException || failure instanceof IncompatibleDataException) {
      return PROBLEMS;
    }
    return failure instanceof InvalidDataException ? BAD_FILE : FAILED;
  }
}
