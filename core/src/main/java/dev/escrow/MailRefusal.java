package dev.escrow;

/**
 * A message that could not be applied, and stays in its recipient's inbox. Immutable.
 *
 * @param json the message as it was sent
 * @param cause what the mail handler threw, or why the message or the handler's result was refused
 */
public record MailRefusal(ProfileId recipient, String json, Throwable cause) {
  /** Leaves out the message, so that it is safe to log. */
  @Override
  public String toString() {
    return "mail to " + recipient + " was refused: " + cause.getClass().getName();
  }
}
