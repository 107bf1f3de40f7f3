package dev.escrow.testing.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DynaliteIT {
  private static final Dynalite USUAL = Dynalite.fromSystemProperties();

  @TempDir Path folder;

  @Test
  void racingInstallersShareOneInstallationThatNeedsNoNpmAfterwards() throws IOException {
    Path cache = folder.resolve("a cache");
    Dynalite dynalite = new Dynalite(cache, USUAL.node(), USUAL.npm());
    var racing = CompletableFuture.supplyAsync(dynalite::start);

    try (LocalDynamoDb first = dynalite.start();
        LocalDynamoDb second = racing.join();
        LocalDynamoDb third = new Dynalite(cache, USUAL.node(), missing()).start();
        var installations = Files.list(cache)) {
      assertThat(installations).hasSize(1);
      assertThat(first.endpoint()).hasHost("127.0.0.1").isNotEqualTo(second.endpoint());
      for (LocalDynamoDb server : new LocalDynamoDb[] {first, second, third}) {
        assertThat(statusOf(server.endpoint())).isEqualTo(200);
      }
    }
  }

  @Test
  void aClientThatHangsUpInMidRequestDoesNotEndTheServer() throws IOException {
    try (LocalDynamoDb server = LocalDynamoDb.dynalite()) {
      URI endpoint = server.endpoint();
      for (int i = 0; i < 3; i++) {
        InetAddress address = InetAddress.getAllByName(endpoint.getHost())[0];
        try (Socket client = new Socket(address, endpoint.getPort())) {
          String start = "POST / HTTP/1.1\r\nHost: local\r\nContent-Length: 100\r\n\r\n{";
          client.getOutputStream().write(start.getBytes(StandardCharsets.UTF_8));
          client.shutdownOutput();
          client.getInputStream().readAllBytes();
        }

        assertThat(statusOf(endpoint)).isEqualTo(200);
      }
    }
  }

  @Test
  void closingEndsTheProcess() {
    var before = ProcessHandle.current().children().toList();
    LocalDynamoDb server = LocalDynamoDb.dynalite();
    var started = ProcessHandle.current().children().filter(it -> !before.contains(it)).toList();

    server.close();
    server.close();

    assertThat(started).hasSize(1).noneMatch(ProcessHandle::isAlive);
  }

  @Test
  void aMissingNodeOrNpmIsNamedAndLeavesNothingBehind() {
    assertThatThrownBy(new Dynalite(folder, USUAL.node(), missing())::start)
        .isInstanceOf(NodeMissingException.class)
        .hasMessageContaining("Node.js 20");
    assertThat(folder).isEmptyDirectory();
    assertThatThrownBy(new Dynalite(USUAL.cache(), missing(), USUAL.npm())::start)
        .isInstanceOf(NodeMissingException.class);
  }

  @Test
  void aFailedInstallationShowsItsOutputAndIsNotKept() {
    // Node fails on npm's arguments, as it finds no script named "ci".
    assertThatThrownBy(new Dynalite(folder, USUAL.node(), USUAL.node())::start)
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContainingAll("npm ci failed", "Cannot find module");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void theLockFilePinsContentsButNoRegistry() throws IOException {
    try (InputStream in = Dynalite.class.getResourceAsStream("package-lock.json")) {
      String lock = new String(in.readAllBytes(), StandardCharsets.UTF_8);

      assertThat(lock).contains("\"integrity\"").doesNotContain("\"resolved\"");
    }
  }

  private String missing() {
    return folder.resolve("no-such-program").toString();
  }

  private static int statusOf(URI endpoint) throws IOException {
    var connection = (HttpURLConnection) endpoint.toURL().openConnection();
    try {
      return connection.getResponseCode();
    } finally {
      connection.disconnect();
    }
  }
}
