package dev.escrow.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.error.InvalidDataException;
import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClosedModuleTest {
  @Test
  void aBeanWhoseFieldsItsModuleHidesIsRefused(@TempDir Path folder) throws Exception {
    Path module =
        Files.writeString(folder.resolve("module-info.java"), "module game { exports game; }");
    Path source =
        Files.writeString(
            folder.resolve("Wallet.java"),
            "package game; public class Wallet { public long coins; private int gems = 5; }");
    Path classes = folder.resolve("classes");
    String[] arguments = {"-d", classes.toString(), module.toString(), source.toString()};
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
    Configuration resolved =
        ModuleLayer.boot()
            .configuration()
            .resolve(ModuleFinder.of(classes), ModuleFinder.of(), Set.of("game"));
    ClassLoader loader =
        ModuleLayer.boot().defineModulesWithOneLoader(resolved, null).findLoader("game");
    Object wallet = loader.loadClass("game.Wallet").getConstructor().newInstance();

    assertThatThrownBy(() -> Stores.schema(wallet))
        .isInstanceOf(InvalidDataException.class)
        .hasMessageContaining("module game does not open game");
  }
}
