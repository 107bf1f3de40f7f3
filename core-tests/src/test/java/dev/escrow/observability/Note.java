package dev.escrow.observability;

import dev.escrow.ProfileStore;
import dev.escrow.testing.TestServer;

/** A profile whose encoded size is easy to tell. */
record Note(String text) {
  static ProfileStore<Note> storeOn(TestServer server) {
    return server
        .escrow()
        .store("notes", Note.class)
        .template(new Note(""))
        .mail(String.class, Note::plus)
        .build();
  }

  Note plus(String more) {
    return new Note(text + more);
  }

  int encodedSize() {
    return "{\"text\":\"\"}".length() + text.length();
  }
}
