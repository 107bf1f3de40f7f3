package dev.escrow.simulation.model;

import org.jspecify.annotations.Nullable;

/** A letter's way from its sender to its recipient. */
final class Post {
  final Letter letter;
  final Change sender;
  final Account recipient;
  @Nullable Change claimedBy;

  Post(Letter letter, Change sender, Account recipient) {
    this.letter = letter;
    this.sender = sender;
    this.recipient = recipient;
  }

  boolean isUndelivered() {
    return sender.isApplied() && claimedBy == null;
  }

  @Override
  public String toString() {
    return "letter " + letter.number() + " from " + sender + " to " + recipient.id;
  }
}
