package dev.escrow;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.escrow");

  @Test
  void internalPackagesDependOnEachOtherOneWay() {
    slices().matching("dev.escrow.internal.(*)..").should().beFreeOfCycles().check(CORE);
  }

  @Test
  void noLayerDependsOnOneAboveIt() {
    List<String> layers =
        Stream.of(
                "runtime", "client", "payload", "lock", "profile", "tx", "shared", "mail",
                "session")
            .map(name -> "dev.escrow.internal." + name + "..")
            .toList();
    for (int above = 1; above < layers.size(); above++) {
      noClasses()
          .that()
          .resideInAPackage(layers.get(above - 1))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(layers.subList(above, layers.size()).toArray(String[]::new))
          .check(CORE);
    }
  }

  /** It reads sources, since the compiler inlines constants. The examples have their own test. */
  @Test
  void theCliAndTheBenchmarksUseNoInternalClass() throws IOException {
    for (String module : List.of("cli", "benchmarks")) {
      try (Stream<Path> files = Files.walk(Path.of("..", module, "src"))) {
        List<Path> sources = files.filter(file -> file.toString().endsWith(".java")).toList();
        assertThat(sources).isNotEmpty();
        for (Path source : sources) {
          assertThat(Files.readAllLines(source))
              .as("%s", source)
              .filteredOn(line -> line.matches(".*[ (<]dev\\.escrow\\.internal\\..*"))
              .isEmpty();
        }
      }
    }
  }

  @Test
  void storageKnowsNothingAboveIt() {
    noClasses()
        .that()
        .resideInAPackage("dev.escrow.storage")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.escrow", "dev.escrow.error", "dev.escrow.internal..")
        .check(CORE);
  }

  @Test
  void theApiReachesItsImplementationOnlyThroughTheBuilder() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.escrow", "dev.escrow.error")
        .and()
        .doNotBelongToAnyOf(EscrowBuilder.class, ProfileId.class)
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.escrow.internal..")
        .check(CORE);
  }

  @Test
  void onlyTheSchedulerAndTheDiceTouchRealTimeAndChance() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.escrow.internal.runtime")
        .should()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(Instant.class, "now")
        .orShould()
        .dependOnClassesThat()
        .haveNameMatching(".*\\.(SecureRandom|ThreadLocalRandom|ForkJoinPool|Executors)")
        .check(CORE);
  }

  @Test
  void noStaticFieldCanBeReassigned() {
    fields()
        .that()
        .areStatic()
        .and()
        .doNotHaveModifier(JavaModifier.SYNTHETIC)
        .should()
        .beFinal()
        .check(CORE);
  }
}
