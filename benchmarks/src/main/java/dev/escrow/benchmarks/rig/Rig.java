package dev.escrow.benchmarks.rig;

import dev.escrow.Escrow;
import dev.escrow.benchmarks.wire.Wire;
import dev.escrow.dynamodb.DynamoDbStorage;
import dev.escrow.testing.dynamodb.LocalDynamoDb;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClientBuilder;

/** Starts the servers and clients of one section, and stops them all on closing. One thread. */
public final class Rig implements AutoCloseable {
  private final String motoCommand;
  private final Path peers;
  private final Deque<AutoCloseable> started = new ArrayDeque<>();

  /** The path is the build folder of the peers' module. */
  public Rig(String motoCommand, Path peers) {
    this.motoCommand = motoCommand;
    this.peers = peers;
  }

  /** Starts an empty dynalite. */
  public URI dynalite() {
    return own(LocalDynamoDb.dynalite()).endpoint();
  }

  /** Starts an empty moto. */
  public URI moto() throws IOException {
    return own(new Moto(motoCommand)).endpoint();
  }

  public Wire wire(URI server) throws IOException {
    return own(new Wire(server));
  }

  /** A client with the SDK's defaults. */
  public DynamoDbAsyncClient client(URI endpoint) {
    return own(clientBuilder(endpoint).build());
  }

  public static DynamoDbAsyncClientBuilder clientBuilder(URI endpoint) {
    return DynamoDbAsyncClient.builder()
        .endpointOverride(endpoint)
        .region(Region.US_EAST_1)
        .credentialsProvider(
            StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")));
  }

  /** A server with default settings, on the one table that every section uses. */
  public static Escrow escrowOn(DynamoDbAsyncClient client) {
    return Escrow.on(storageOn(client)).build();
  }

  /** As {@link #escrowOn}, but stateless. */
  public static Escrow statelessOn(DynamoDbAsyncClient client) {
    return Escrow.on(storageOn(client)).stateless().build();
  }

  private static DynamoDbStorage storageOn(DynamoDbAsyncClient client) {
    DynamoDbStorage storage = DynamoDbStorage.create(client, "game");
    storage.createTable().join();
    return storage;
  }

  /** As {@link #escrowOn}, with a client of its own. */
  public Escrow escrow(URI endpoint) {
    return own(escrowOn(client(endpoint)));
  }

  /** Starts a program of the peers' module. */
  public Child peer(String program, Object... arguments) throws IOException {
    Path libraries = peers.resolve("classpath.txt");
    if (!Files.exists(libraries)) {
      throw new SetupException("The peers are not built in " + peers + ". Run mvn -Pbenchmarks.");
    }
    String classPath = peers.resolve("classes") + File.pathSeparator + Files.readString(libraries);
    return own(new Child(classPath, "dev.escrow.benchmarks.peers." + program, arguments));
  }

  /** Closes the resource with this rig, before whatever was started earlier. */
  public <R extends AutoCloseable> R own(R resource) {
    started.push(resource);
    return resource;
  }

  @Override
  public void close() {
    while (!started.isEmpty()) {
      try {
        started.pop().close();
      } catch (Exception e) {
        throw new IllegalStateException("a server or a client did not close", e);
      }
    }
  }
}
