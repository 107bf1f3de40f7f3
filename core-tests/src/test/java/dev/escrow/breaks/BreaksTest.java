package dev.escrow.breaks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the breaks in step with core, without running them. */
class BreaksTest {
  @ParameterizedTest
  @MethodSource("dev.escrow.breaks.Break#all")
  void aBreakStillApplies(Break broken) throws Exception {
    assertThat(broken.editedSources()).isNotEmpty();
    if (broken.test() != null) {
      assertThat(broken.testMethod(getClass().getClassLoader()).getAnnotations()).isNotEmpty();
    }
  }

  @Test
  void noTwoBreaksShareAName() throws IOException {
    assertThat(Break.all()).extracting(Break::name).doesNotHaveDuplicates();
  }

  @Test
  void anEditIgnoresWhiteSpaceAndMustMatchOnce() {
    Edit edit = new Edit("Some", "f(a, b)", "g()");

    assertThat(edit.applyTo("x = f(\n  a,b);")).isEqualTo("x = g();");
    assertThatThrownBy(() -> edit.applyTo("f(a)")).hasMessageContaining("0 times");
    assertThatThrownBy(() -> edit.applyTo("f(a, b) + f(a,b)")).hasMessageContaining("2 times");
  }

  @Test
  void aHarmlessEditIsNotCaught(@TempDir Path folder) throws Exception {
    Edit comment = new Edit("storage/Proposal", "public record", "/* Harmless. */ public record");

    assertThat(new Trial(new Break("harmless", null, List.of(comment)), 2).run(folder).caught())
        .isFalse();
  }
}
