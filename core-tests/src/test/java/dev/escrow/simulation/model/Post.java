package dev.escrow.simulation.model;

import java.util.ArrayList;
import java.util.List;

/** A letter's way from its sender to its recipient. */
final class Post {
  final Letter letter;
  final Change sender;
  final Account recipient;

  /** The imports that would put it back in the inbox, applied or not. */
  final List<Change> restorers = new ArrayList<>(0);

  /** The applied changes that took it out of the inbox. */
  final List<Change> takers = new ArrayList<>(1);

  /**
   * The changes whose bodies have tried to take it, so that it need not end up in its recipient.
   */
  final List<Change> interceptors = new ArrayList<>(0);

  Post(Letter letter, Change sender, Account recipient) {
    this.letter = letter;
    this.sender = sender;
    this.recipient = recipient;
  }

  /** How many copies are left in the inbox, once it is known which changes applied. */
  long waiting() {
    long restored = restorers.stream().filter(Change::isApplied).count();
    return (sender.isApplied() ? 1 : 0) + restored - takers.size();
  }

  @Override
  public String toString() {
    return "letter " + letter.number() + " from " + sender + " to " + recipient.id;
  }
}
