import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** A {@link Server} in a JVM of its own, whose answers and events go into the tally. */
final class ServerProcess {
  static final String DIED = "died";

  final String release;
  private final Tally tally;
  private final Process process;
  private final PrintStream commands;
  private final Map<String, CompletableFuture<String>> asked = new ConcurrentHashMap<>();
  private final CompletableFuture<String> died = new CompletableFuture<>();

  ServerProcess(String release, String classPath, URI endpoint, Tally tally) {
    this.release = release;
    this.tally = tally;
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    try {
      process =
          new ProcessBuilder(
                  java, "-XX:TieredStopAtLevel=1", "-cp", classPath, "Server", endpoint.toString())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    commands = new PrintStream(process.getOutputStream(), true, UTF_8);
    Thread listener = new Thread(this::listen);
    listener.setDaemon(true);
    listener.start();
  }

  String ask(String command) {
    return askLater(command).join();
  }

  CompletableFuture<String> askLater(String command) {
    String id = UUID.randomUUID().toString();
    CompletableFuture<String> answer = new CompletableFuture<>();
    asked.put(id, answer);
    commands.println(id + " " + command);
    return answer
        .applyToEither(died, text -> text)
        .orTimeout(90, SECONDS)
        .whenComplete((text, late) -> tally.answered(release, id, command, String.valueOf(text)));
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  void close() {
    commands.close();
    died.orTimeout(60, SECONDS).join();
    Game.expect(process.onExit().join().exitValue(), 0, "the exit status of a closed server");
  }

  private void listen() {
    try {
      process.inputReader(UTF_8).lines().map(line -> line.split(" ", 2)).forEach(this::hear);
    } catch (UncheckedIOException killed) {
      // Killing a process closes its output.
    } finally {
      died.complete(DIED);
    }
  }

  private void hear(String[] line) {
    if (line[0].equals("event")) {
      tally.count(release + " " + line[1]);
    } else {
      asked.remove(line[0]).complete(line[1]);
    }
  }
}
