package dev.escrow;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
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
