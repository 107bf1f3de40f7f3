package dev.escrow;

import dev.escrow.internal.text.Texts;

/** Names a profile. Its text is safe to log, whatever the key holds. Immutable. */
public record ProfileId(String store, String key) implements java.io.Serializable {
  @Override
  public String toString() {
    return store + "/" + Texts.quote(key);
  }
}
