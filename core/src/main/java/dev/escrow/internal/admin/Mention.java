package dev.escrow.internal.admin;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.escrow.Change;
import dev.escrow.internal.diff.ChangeLog;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.text.Texts;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks for a text as whole words in a transaction. Any thread. */
final class Mention {
  private static final String NO_WORD_BEFORE = "(?<![\\p{L}\\p{N}])";
  private static final String NO_WORD_AFTER = "(?![\\p{L}\\p{N}])";

  private final Pattern spellings;

  /**
   * A value has the text escaped for JSON, a message has that escaped again, and a path its own.
   */
  Mention(String text) {
    Texts.requireKey(text, "text to find");
    String inPath = text.replace("~", "~0").replace("/", "~1");
    spellings =
        Pattern.compile(
            Stream.of(text, inPath, escaped(text), escaped(escaped(text)))
                .distinct()
                .map(Pattern::quote)
                .collect(Collectors.joining("|", NO_WORD_BEFORE + "(?:", ")" + NO_WORD_AFTER)));
  }

  boolean isIn(Entry entry) {
    return isIn(entry.id()) || isIn(entry.memo());
  }

  boolean isIn(Entry.Member member) {
    return member.changes().read().list().stream().anyMatch(this::isIn);
  }

  private boolean isIn(Change change) {
    // An index would match an id that is a number.
    boolean endsInIndex = change.kind() == Change.Kind.JOINED || change.kind() == Change.Kind.LEFT;
    String path = change.path();
    return isIn(endsInIndex ? path.substring(0, path.lastIndexOf('/') + 1) : path)
        || isIn(change.before().orElse(null))
        || isIn(change.after().orElse(null))
        || change.within().stream().anyMatch(this::isIn);
  }

  private boolean isIn(@Nullable String text) {
    return text != null && spellings.matcher(text).find();
  }

  private static String escaped(String text) {
    String quoted = ChangeLog.print(JsonNodeFactory.instance.textNode(text));
    return quoted.substring(1, quoted.length() - 1);
  }
}
