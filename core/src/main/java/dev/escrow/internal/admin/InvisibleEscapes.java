package dev.escrow.internal.admin;

import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.escrow.internal.text.Texts;
import org.jspecify.annotations.Nullable;

/** Escapes the control and format characters that JSON itself lets through. Any thread. */
final class InvisibleEscapes extends CharacterEscapes {
  private static final long serialVersionUID = 1;
  private static final int DELETE = 0x7F;

  @Override
  public int[] getEscapeCodesForAscii() {
    int[] codes = standardAsciiEscapesForJSON();
    codes[DELETE] = ESCAPE_STANDARD;
    return codes;
  }

  @Override
  public @Nullable SerializableString getEscapeSequence(int character) {
    if (Character.isLetter(character)) {
      return null;
    }
    String shown = Texts.visible(Character.toString(character));
    return shown.length() == 1 ? null : new SerializedString(shown);
  }
}
