package dev.escrow.dynamodb;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Escrow;
import dev.escrow.ProfileStore;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

class WithoutNettyIT {
  /** The jars of the SDK's other HTTP clients, and of what they need. */
  private static final Pattern EXCLUDED =
      Pattern.compile("(netty-|apache5?-client|httpclient|httpcore).*\\.jar");

  @Test
  void aFunctionPaysWithNeitherNettyNorApacheOnItsClassPath(@TempDir Path folder) throws Exception {
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .filter(entry -> !EXCLUDED.matcher(new File(entry).getName()).matches())
            .collect(joining(File.pathSeparator));
    Path output = folder.resolve("output");

    Process function =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                classPath,
                Payment.class.getName(),
                Server.LOCAL.endpoint().toString(),
                Server.LOCAL.region(),
                Server.LOCAL.accessKey(),
                Server.LOCAL.secretKey(),
                Server.unusedName())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(function.waitFor(2, MINUTES)).as("no thread keeps the JVM alive").isTrue();
    } finally {
      function.destroyForcibly();
    }

    assertThat(Files.readString(output)).contains("Netty: null", "Bob has 130");
  }

  static final class Payment {
    public static void main(String[] args) {
      System.out.println(
          "Netty: " + ClassLoader.getSystemResource("io/netty/channel/Channel.class"));
      var credentials = AwsBasicCredentials.create(args[2], args[3]);
      try (DynamoDbClient client =
          DynamoDbClient.builder()
              .httpClientBuilder(UrlConnectionHttpClient.builder())
              .endpointOverride(URI.create(args[0]))
              .region(Region.of(args[1]))
              .credentialsProvider(StaticCredentialsProvider.create(credentials))
              .build()) {
        DynamoDbStorage storage = DynamoDbStorage.create(client, args[4]);
        storage.createTable().join();
        try (Escrow escrow = Escrow.on(storage).build()) {
          ProfileStore<Player> players = Player.storeOn(escrow);
          var alice = players.shared("alice");
          var bob = players.shared("bob");
          escrow
              .atomic(alice, bob)
              .run(
                  tx -> {
                    tx.set(alice, tx.get(alice).plus(-30));
                    tx.set(bob, tx.get(bob).plus(30));
                  })
              .join();
          System.out.println("Bob has " + players.view("bob").join().orElseThrow().value().coins());
        }
      }
    }

    private Payment() {}
  }
}
