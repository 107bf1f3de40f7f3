package dev.escrow.testing;

import dev.escrow.storage.Item;
import dev.escrow.storage.Key;

/** What a storage call is for. */
public enum Step {
  /** Checks the table, before the first lock. */
  VERIFY,
  /** Reads a profile or an inbox. */
  READ,
  /** Takes a lock. */
  ACQUIRE,
  /** Writes a profile and keeps its lock. */
  SAVE,
  /** Writes a transaction's draft beside a profile's data. */
  PREPARE,
  /** Asks the journal to commit a transaction. */
  DECIDE,
  /** Asks the journal to rule an attempt out, as recovery does. */
  RULE_OUT,
  /** Writes a profile and drops its lock. This is also how a shared update commits. */
  RELEASE,
  /** Reads a journal record. */
  READ_JOURNAL,
  /** Writes part of a large profile. */
  WRITE_CHUNK,
  /** Deletes a part that a large profile no longer needs. */
  DELETE_CHUNK,
  /** Takes or gives up a place in the line for a shared profile. */
  QUEUE,
  /** Shows that this server is alive. */
  BEAT,
  /** Lists the requests to a server. */
  POLL,
  /** Reads a server's beat, or tests that the beat's partition takes writes. */
  WATCH,
  /** Sends a request to a server, or deletes one. */
  REQUEST,
  /** Deletes a server's beat: this server's as it closes, or a dead one's. */
  RETIRE,
  /** Reads a page of the table. */
  SCAN,
  /** Anything else, such as an operator's erasure. */
  OTHER;

  /** Whether a server takes this step all the time, even when idle. */
  public boolean isRoutine() {
    return this == BEAT || this == POLL;
  }

  static Step ofRead(Key key) {
    if (isProfile(key)) {
      return READ;
    }
    if (isPresence(key)) {
      return key.sort().equals("beat") ? WATCH : POLL;
    }
    return key.sort().equals("decision") ? READ_JOURNAL : OTHER;
  }

  static Step ofWrite(Item item) {
    Key key = item.key();
    if (!isProfile(key) || !key.sort().equals("head")) {
      return ofChange(key, WRITE_CHUNK, BEAT);
    }
    if (!item.fields().containsKey("lock")) {
      // Only an optimistic write starts an epoch with a draft and no lock.
      return item.version().sequence() == 0 && item.fields().containsKey("pending")
          ? PREPARE
          : RELEASE;
    }
    if (item.version().sequence() == 0) {
      return ACQUIRE;
    }
    return item.fields().containsKey("pending") ? PREPARE : SAVE;
  }

  static Step ofDelete(Key key) {
    return ofChange(key, DELETE_CHUNK, RETIRE);
  }

  private static Step ofChange(Key key, Step ofChunk, Step ofBeat) {
    if (isPresence(key)) {
      return key.sort().equals("beat") ? ofBeat : key.sort().equals("probe") ? WATCH : REQUEST;
    }
    if (key.sort().startsWith("chunk#")) {
      return ofChunk;
    }
    return key.sort().startsWith("head#wait#") ? QUEUE : OTHER;
  }

  static boolean isProfile(Key key) {
    return key.partition().startsWith("profile#") || isInbox(key);
  }

  static boolean isInbox(Key key) {
    return key.partition().startsWith("inbox#");
  }

  static boolean isPresence(Key key) {
    return key.partition().startsWith("server#");
  }
}
