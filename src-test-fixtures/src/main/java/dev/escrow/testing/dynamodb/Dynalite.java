package dev.escrow.testing.dynamodb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MINUTES;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Installs dynalite once and starts it.
 *
 * @param cache the folder that holds installations
 * @param node the command that runs Node.js
 * @param npm the command that runs npm
 */
record Dynalite(Path cache, String node, String npm) {
  private static final List<String> FILES =
      List.of("package.json", "package-lock.json", "server.js");

  static Dynalite fromSystemProperties() {
    String usual = Path.of(System.getProperty("user.home"), ".cache", "escrow").toString();
    String npm = File.separatorChar == '\\' ? "npm.cmd" : "npm";
    return new Dynalite(Path.of(System.getProperty("escrow.cache", usual)), "node", npm);
  }

  LocalDynamoDb start() {
    try {
      Path home = cache.resolve("dynalite-" + fingerprint());
      if (!Files.isDirectory(home)) {
        install(home);
      }
      return serve(home);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot start dynalite from " + cache + ": " + e, e);
    }
  }

  /** An installation appears by one rename, so whoever sees it sees all of it. */
  private void install(Path home) throws IOException {
    Path draft = Files.createTempDirectory(Files.createDirectories(cache), "installing-");
    try {
      for (String file : FILES) {
        Files.write(draft.resolve(file), resource(file));
      }
      Path log = draft.resolve("npm.log");
      Process installer =
          launch(
              new ProcessBuilder(npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund")
                  .directory(draft.toFile())
                  .redirectErrorStream(true)
                  .redirectOutput(log.toFile()));
      killUnlessDone(installer, installer.onExit(), 5);
      if (installer.onExit().join().exitValue() != 0) {
        throw new IOException("npm ci failed or timed out:\n" + Files.readString(log));
      }
      Files.move(draft, home, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      boolean anotherInstallerWon = Files.isDirectory(home);
      if (!anotherInstallerWon) {
        throw e;
      }
    } finally {
      deleteTree(draft);
    }
  }

  private LocalDynamoDb serve(Path home) throws IOException {
    Process server =
        launch(
            new ProcessBuilder(node, "server.js")
                .directory(home.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT));
    CompletableFuture<Boolean> answered = new CompletableFuture<>();
    killUnlessDone(server, answered, 1);
    String port = server.inputReader(UTF_8).readLine();
    answered.complete(true);
    Runnable stop = () -> server.destroyForcibly().onExit().join();
    if (port == null || !port.matches("\\d+")) {
      stop.run();
      throw new IOException(
          "node printed no port. It must be version 20 or later; if it is, delete " + home);
    }
    return new LocalDynamoDb(URI.create("http://127.0.0.1:" + port), stop);
  }

  private static Process launch(ProcessBuilder command) {
    try {
      return command.start();
    } catch (IOException e) {
      throw new NodeMissingException(command.command().get(0), e);
    }
  }

  private static void killUnlessDone(Process process, CompletableFuture<?> work, int minutes) {
    work.orTimeout(minutes, MINUTES)
        .whenComplete(
            (done, timeout) -> {
              if (timeout != null) {
                process.destroyForcibly();
              }
            });
  }

  /** Changes with any of the files, so that versions of this library never share a folder. */
  private static UUID fingerprint() throws IOException {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    for (String file : FILES) {
      all.write(resource(file));
    }
    return UUID.nameUUIDFromBytes(all.toByteArray());
  }

  private static byte[] resource(String name) throws IOException {
    try (InputStream in = requireNonNull(Dynalite.class.getResourceAsStream(name), name)) {
      return in.readAllBytes();
    }
  }

  private static void deleteTree(Path root) throws IOException {
    if (Files.exists(root)) {
      try (Stream<Path> paths = Files.walk(root)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }
}
