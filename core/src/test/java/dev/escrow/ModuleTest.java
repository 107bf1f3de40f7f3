package dev.escrow;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Other tests run on the class path, where a forgotten export would go unnoticed. */
class ModuleTest {
  @Test
  void exportsEveryPackageButTheInternalOnes() {
    ModuleDescriptor module =
        ModuleFinder.of(Path.of("target", "classes")).find("dev.escrow").orElseThrow().descriptor();

    assertThat(module.exports())
        .filteredOn(export -> !export.isQualified())
        .extracting(ModuleDescriptor.Exports::source)
        .containsExactlyInAnyOrderElementsOf(
            module.packages().stream().filter(name -> !name.contains(".internal")).toList());
  }
}
