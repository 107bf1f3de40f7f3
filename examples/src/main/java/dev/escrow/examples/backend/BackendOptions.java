package dev.escrow.examples.backend;

import dev.escrow.examples.jdbc.JdbcStorage;
import java.net.URI;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClientBuilder;

/** The command-line options that choose a database. Not thread-safe. */
public final class BackendOptions {
  private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "Use this DynamoDB table, with your AWS credentials.")
  @Nullable String table;

  @Option(names = "--create-table", description = "Create that table unless it exists.")
  boolean createTable;

  @Option(
      names = "--region",
      paramLabel = "REGION",
      description = "Its Region, if not your default one.")
  @Nullable String region;

  @Option(
      names = "--endpoint",
      paramLabel = "URL",
      description = "Use this DynamoDB endpoint. Without --table, creates the table escrow-demo.")
  @Nullable URI endpoint;

  @Option(names = "--jdbc", paramLabel = "URL", description = "Use this PostgreSQL or H2 database.")
  @Nullable String jdbc;

  @Option(names = "--memory", description = "Use no database.")
  boolean memory;

  /** Opens what the options name: by default, a new local DynamoDB server. This blocks. */
  public Backend open(CommandLine command) {
    boolean dynamoDb = table != null || endpoint != null;
    if (Stream.of(dynamoDb, jdbc != null, memory).filter(chosen -> chosen).count() > 1) {
      throw new ParameterException(
          command, "Choose one of --table or --endpoint, --jdbc, and --memory.");
    }
    if (!dynamoDb && (createTable || region != null)) {
      throw new ParameterException(
          command, "--create-table and --region need --table or --endpoint.");
    }
    if (dynamoDb) {
      String name = table == null ? Backend.TABLE : table;
      return Backend.dynamoDb(
          client(command, endpoint, region), name, createTable || table == null);
    }
    if (jdbc != null) {
      JdbcStorage storage = JdbcStorage.open(jdbc);
      return new Backend("a JDBC database", storage, storage::close);
    }
    return memory ? Backend.inMemory() : Backend.local(command.getOut());
  }

  /** A client's settings. An endpoint on this machine gets dummy credentials. */
  public static DynamoDbAsyncClientBuilder client(
      CommandLine command, @Nullable URI endpoint, @Nullable String region) {
    DynamoDbAsyncClientBuilder client = DynamoDbAsyncClient.builder();
    if (endpoint != null) {
      if (endpoint.getHost() == null || !String.valueOf(endpoint.getScheme()).matches("https?")) {
        throw new ParameterException(
            command, "--endpoint must be a URL such as http://localhost:8000");
      }
      client =
          LOOPBACK.contains(endpoint.getHost())
              ? Backend.localClient(endpoint)
              : client.endpointOverride(endpoint);
    }
    return region == null ? client : client.region(Region.of(region));
  }
}
