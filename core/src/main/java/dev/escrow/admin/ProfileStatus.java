package dev.escrow.admin;

import dev.escrow.ProfileId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What is durable of a profile, a committed trade included. Immutable.
 *
 * @param json the data, if it is saved and is JSON
 * @param bytes the size of the encoded data; 0 if none is saved
 * @param holder the server that its lock names, alive or not
 * @param session whether that lock is a session's, rather than a brief one
 * @param mail the messages that wait in its inbox, oldest first, each as its sender wrote it in
 *     JSON. They include mail that has committed and is not yet settled, and no undecided mail.
 * @param erasing whether an erasure has begun and not finished
 * @param deleted when a transaction deleted it, unless it has had data again since
 */
public record ProfileStatus(
    ProfileId id,
    List<String> owners,
    List<String> migrations,
    Optional<String> json,
    int bytes,
    Optional<String> holder,
    boolean session,
    List<String> mail,
    boolean erasing,
    Optional<Instant> deleted) {
  /** Leaves out the data and the mail, so that it is safe to log. */
  @Override
  public String toString() {
    return id + " (" + bytes + " bytes)";
  }
}
