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
    this.name = mainClass;
    List<String> options = List.of("-Dorg.slf4j.simpleLogger.defaultLogLevel=error");
    try {
      this.process = command(classPath, options, mainClass, arguments).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    answer();
  }

  /** A command for this process's Java, which writes its errors where this process does. */
  public static ProcessBuilder command(
      String classPath, List<String> options, String mainClass, Object... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.addAll(List.of("-cp", classPath, mainClass));
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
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
