package dev.escrow.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.error.TooLargeException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The short cuts that make an update cheap do not show. */
class ValueInMemoryTest extends World {
  record Note(String text) {}

  public static final class Bag {
    public List<String> items = new ArrayList<>();
  }

  private final Escrow escrow = cluster.start("game").escrow();

  @Test
  void theSizeLimitHoldsAfterManyReplacements() {
    Profile<Note> note =
        escrow
            .store("notes", Note.class)
            .template(new Note(""))
            .maxBytes(2_000)
            .build()
            .load("alice")
            .join();
    for (String letter : List.of("a", "b", "c", "d", "e", "f")) {
      note.update(old -> new Note(letter.repeat(1_000))).join();
    }

    assertFails(note.update(old -> new Note("g".repeat(3_000))), TooLargeException.class);
  }

  @Test
  void eachReaderOfABeanHasACopyOfItsOwn() {
    Profile<Bag> bag =
        escrow.store("bags", Bag.class).template(new Bag()).build().load("alice").join();
    bag.update(
            old -> {
              old.items.add("sword");
              return old;
            })
        .join();

    bag.get().items.add("forged");

    assertThat(bag.get().items).containsExactly("sword");
  }
}
