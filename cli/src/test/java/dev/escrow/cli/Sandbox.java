package dev.escrow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.escrow.dynamodb.DynamoDbStorage;
import dev.escrow.testing.dynamodb.LocalDynamoDb;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** A local DynamoDB server, and the jar as a process that knows of nothing but that server. */
final class Sandbox implements AutoCloseable {
  /** Short runs start sooner without the optimising compiler. */
  static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

  /** A finished process, with its processor time as last seen. */
  record Run(int exit, String out, String err, Duration cpu) {
    /** Standard output, once the exit code is found to be this one. */
    String ending(Exit expected) {
      assertThat(exit).as(toString()).isEqualTo(expected.code);
      return out;
    }

    JsonNode json() throws IOException {
      return new ObjectMapper().readTree(ending(Exit.DONE));
    }
  }

  private final LocalDynamoDb server = LocalDynamoDb.start();
  private final DynamoDbAsyncClient client =
      DynamoDbAsyncClient.builder()
          .endpointOverride(server.endpoint())
          .region(Region.of(server.region()))
          .credentialsProvider(
              StaticCredentialsProvider.create(
                  AwsBasicCredentials.create(server.accessKey(), server.secretKey())))
          .build();
  private final Path home;
  private final List<String> javaOptions;

  Sandbox(Path home, List<String> javaOptions) {
    this.home = home;
    this.javaOptions = javaOptions;
  }

  DynamoDbStorage storage(String table) {
    return DynamoDbStorage.create(client, table);
  }

  URI endpoint() {
    return server.endpoint();
  }

  /** Runs a command with nothing on standard input. */
  Run run(String table, String... arguments) {
    return run(table, Map.of(), "", arguments);
  }

  Run run(String table, Map<String, String> variables, String input, String... arguments) {
    return attempt(() -> finish(command(table, variables, arguments), input));
  }

  /** Runs a command with its standard output going to a file that is not read back. */
  Run runInto(Path output, String table, String... arguments) {
    ProcessBuilder builder = command(table, Map.of(), arguments).redirectOutput(output.toFile());
    return attempt(() -> drain(builder.start(), ""));
  }

  /** Runs a command up to its question, lets something happen, and then answers yes. */
  Run confirmAfter(Runnable meanwhile, String table, String... arguments) {
    return attempt(
        () -> {
          Process process = command(table, Map.of(), arguments).start();
          StringBuilder asked = new StringBuilder();
          for (int next;
              asked.indexOf("to go on:") < 0 && (next = process.getErrorStream().read()) >= 0; ) {
            asked.append((char) next);
          }
          try (OutputStream in = process.getOutputStream()) {
            meanwhile.run();
            in.write("yes\n".getBytes(UTF_8));
          }
          return drain(process, asked.toString());
        });
  }

  /** Stores an item as another program might, with no version. */
  void putForeign(String table, String partition, String sort) {
    Map<String, AttributeValue> item =
        Map.of(
            "pk",
            AttributeValue.fromS(partition),
            "sk",
            AttributeValue.fromS(sort),
            "on",
            AttributeValue.fromBool(true));
    client.putItem(put -> put.tableName(table).item(item)).join();
  }

  private static Run drain(Process process, String errSoFar)
      throws IOException, InterruptedException {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Run(process.waitFor(), out, errSoFar + err, Duration.ZERO);
  }

  private static Run attempt(Callable<Run> run) {
    try {
      return run.call();
    } catch (Exception failure) {
      throw new AssertionError(failure);
    }
  }

  private ProcessBuilder command(String table, Map<String, String> variables, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(javaOptions);
    command.add("-Duser.home=" + home);
    command.addAll(List.of("-jar", Path.of("target/escrow-cli.jar").toAbsolutePath().toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
    Map<String, String> environment = builder.environment();
    environment.clear();
    environment.put("LC_ALL", "C.UTF-8");
    environment.put("ESCROW_TABLE", table);
    environment.put("AWS_ENDPOINT_URL", server.endpoint().toString());
    environment.put("AWS_REGION", server.region());
    environment.put("AWS_ACCESS_KEY_ID", server.accessKey());
    environment.put("AWS_SECRET_ACCESS_KEY", server.secretKey());
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
    environment.put("AWS_CONFIG_FILE", home.resolve("config").toString());
    environment.put("AWS_SHARED_CREDENTIALS_FILE", home.resolve("credentials").toString());
    environment.putAll(variables);
    return builder;
  }

  private Run finish(ProcessBuilder builder, String input)
      throws IOException, InterruptedException {
    Path in = Files.writeString(Files.createTempFile(home, "in", ""), input);
    Path out = Files.createTempFile(home, "out", "");
    Path err = Files.createTempFile(home, "err", "");
    Process process =
        builder
            .redirectInput(in.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    Duration cpu = Duration.ZERO;
    Instant limit = Instant.now().plus(Duration.ofMinutes(10));
    try {
      while (!process.waitFor(50, TimeUnit.MILLISECONDS)) {
        cpu = process.info().totalCpuDuration().orElse(cpu);
        assertThat(Instant.now()).as("the command's deadline").isBefore(limit);
      }
    } finally {
      process.destroyForcibly();
    }
    return new Run(process.exitValue(), Files.readString(out), Files.readString(err), cpu);
  }

  @Override
  public void close() {
    client.close();
    server.close();
  }
}
