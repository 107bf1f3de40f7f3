package dev.escrow.internal.codec.json;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.Version;
import org.junit.jupiter.api.Test;

class JacksonVersionTest {
  @Test
  void aJacksonThatIsTooOldIsNamedWithTheVersionNeeded() {
    var old = new Version(2, 14, 3, null, "com.fasterxml.jackson.core", "jackson-databind");
    assertThatThrownBy(() -> JacksonVersion.requireSupported(old))
        .hasMessage("Escrow needs jackson-databind 2.15 or later, but found 2.14.3");
  }
}
