package dev.escrow;

import java.util.Optional;

/**
 * Whether this server can work. Immutable.
 *
 * @param healthy false while most recent calls fail, while beats go unanswered, when the table was
 *     refused at start-up, while the game's code or Escrow's own thread is stuck, when memory has
 *     run out, and after closing
 * @param problem the latest failure, when not healthy
 */
public record Health(boolean healthy, Optional<String> problem) {}
