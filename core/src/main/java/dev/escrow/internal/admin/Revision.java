package dev.escrow.internal.admin;

import dev.escrow.internal.format.Link;
import org.jspecify.annotations.Nullable;

/**
 * The state in which a profile or an inbox was exported. Content alone is not enough: a sword that
 * is imported and then given away leaves the content as it was.
 *
 * @param content as {@link Document#revision}
 * @param attempt that of the newest transaction, or {@link #NO_TRANSACTION}; null in a file from
 *     release 0.1.0, where the history's first entry has to tell
 */
record Revision(String content, @Nullable String attempt) {
  static final String NO_TRANSACTION = "new";

  static Revision of(Document document, @Nullable Link last) {
    return new Revision(document.revision(), last == null ? NO_TRANSACTION : last.attempt());
  }

  static Revision parse(String text) {
    String[] parts = text.split("\\.", 2);
    return new Revision(parts[0], parts.length == 2 ? parts[1] : null);
  }

  String text() {
    return content + "." + attempt;
  }
}
