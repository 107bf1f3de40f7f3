package dev.escrow.examples.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.testing.dynamodb.LocalDynamoDb;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Runs the README's program as a process, configured as AWS's own tools are. */
@Timeout(120)
class QuickStartIT {
  @Test
  void sellsTheSwordOnceHoweverOftenItRuns() throws Exception {
    try (LocalDynamoDb server = LocalDynamoDb.start()) {
      assertThat(run(server)).contains("Committed[id=offer-17] Player[coins=70, items=[sword]]");
      assertThat(run(server)).contains("Duplicate[id=offer-17] Player[coins=70, items=[sword]]");
    }
  }

  private static String run(LocalDynamoDb server) throws IOException, InterruptedException {
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            QuickStart.class.getName());
    command.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
    command.environment().put("AWS_ENDPOINT_URL_DYNAMODB", server.endpoint().toString());
    command.environment().put("AWS_REGION", server.region());
    command.environment().put("AWS_ACCESS_KEY_ID", server.accessKey());
    command.environment().put("AWS_SECRET_ACCESS_KEY", server.secretKey());
    command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    Process program = command.redirectErrorStream(true).start();
    String output = new String(program.getInputStream().readAllBytes(), UTF_8);
    assertThat(program.waitFor()).as(output).isZero();
    return output;
  }
}
