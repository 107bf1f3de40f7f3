package dev.escrow.benchmarks.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A Java process that answers each line with a line, and ends when its input does. One thread. */
public final class Child implements AutoCloseable {
  private final String name;
  private final Process process;

  /** Starts it, and waits for its first line. */
  Child(String classPath, String mainClass, Object... arguments) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(
                java,
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
                "-cp",
                classPath,
                mainClass));
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    this.name = mainClass;
    try {
      this.process =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    answer();
  }

  /** Starts a main class from this process's own class path. */
  public static Child of(Class<?> main, Object... arguments) {
    return new Child(System.getProperty("java.class.path"), main.getName(), arguments);
  }

  public String ask(String line) {
    try {
      Writer input = process.outputWriter(UTF_8);
      input.write(line + "\n");
      input.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return answer();
  }

  private String answer() {
    try {
      String line = process.inputReader(UTF_8).readLine();
      if (line == null) {
        throw new IOException(name + " ended without an answer");
      }
      return line;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Ends it as {@code kill -9} does. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
