package dev.escrow;

import java.util.Optional;

/**
 * Whether storage is answering this server. Immutable.
 *
 * @param healthy false while most recent calls fail, while beats go unanswered, when the table was
 *     refused at start-up, and after closing
 * @param problem the latest failure, when not healthy
 */
public record Health(boolean healthy, Optional<String> problem) {}
