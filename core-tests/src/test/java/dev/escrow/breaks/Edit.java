package dev.escrow.breaks;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * One replacement in one of core's sources.
 *
 * @param in the end of the file's path, without ".java"
 * @param find must occur exactly once; white space is ignored, so that formatting may change
 */
record Edit(String in, String find, String replace) {
  String applyTo(String source) {
    String spacedAnyhow =
        find.codePoints()
            .filter(character -> !Character.isWhitespace(character))
            .mapToObj(character -> Pattern.quote(Character.toString(character)))
            .collect(joining("\\s*"));
    List<MatchResult> matches = Pattern.compile(spacedAnyhow).matcher(source).results().toList();
    if (matches.size() != 1) {
      throw new IllegalStateException(
          "%s must have this text once, and has it %d times: %s"
              .formatted(in, matches.size(), find.strip()));
    }
    MatchResult match = matches.get(0);
    return source.substring(0, match.start()) + replace + source.substring(match.end());
  }
}
