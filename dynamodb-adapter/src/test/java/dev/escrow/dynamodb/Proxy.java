package dev.escrow.dynamodb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.retry.RetryPolicy;
import software.amazon.awssdk.core.retry.backoff.BackoffStrategy;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClientBuilder;

/** Stands between the real SDK and the local server, to record, hold, reject or lose requests. */
final class Proxy implements AutoCloseable {
  static final String REQUEST_ID = "4KBNVRGD25RG1KEO9UT4V3FQDJVV4KQNSO5AEMVJF66Q9ASUAAJG";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient UPSTREAM =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  static {
    // Otherwise every reply waits 40 ms for a delayed ACK.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Queue<Request> seen = new ConcurrentLinkedQueue<>();
  private final HttpServer server;
  private volatile Rule rule = Request::forward;

  Proxy() {
    try {
      server =
          HttpServer.create(
              new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 500);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  /** A client with the SDK's default retries and pool, pointed at this proxy. */
  DynamoDbAsyncClientBuilder clientBuilder() {
    return Server.clientBuilder().endpointOverride(endpoint());
  }

  URI endpoint() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  /** Gives a client this many tries and no pause between them. Every SDK has this API. */
  @SuppressWarnings("deprecation")
  static Consumer<AwsClientBuilder<?, ?>> tries(int tries, ExecutionInterceptor... interceptors) {
    RetryPolicy retries =
        RetryPolicy.builder()
            .numRetries(tries - 1)
            .backoffStrategy(BackoffStrategy.none())
            .throttlingBackoffStrategy(BackoffStrategy.none())
            .build();
    return client ->
        client.overrideConfiguration(
            c -> c.retryPolicy(retries).executionInterceptors(List.of(interceptors)));
  }

  /** Answers by this rule from now on, and forgets the requests so far. */
  void answer(Rule next) {
    seen.clear();
    rule = next;
  }

  List<Request> requests() {
    return List.copyOf(seen);
  }

  List<String> actions() {
    return seen.stream().map(Request::action).toList();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      var upstream =
          HttpRequest.newBuilder(Server.LOCAL.endpoint())
              .POST(HttpRequest.BodyPublishers.ofByteArray(body));
      for (String name : List.of("Authorization", "Content-Type", "X-Amz-Date", "X-Amz-Target")) {
        upstream.header(name, exchange.getRequestHeaders().getFirst(name));
      }
      String target = exchange.getRequestHeaders().getFirst("X-Amz-Target");
      String action = target.substring(target.indexOf('.') + 1);
      Request request = new Request(action, JSON.readTree(body), upstream.build());
      seen.add(request);

      Reply reply = rule.replyTo(request);
      if (!reply.equals(Reply.LOST)) {
        byte[] bytes = reply.body().getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "application/x-amz-json-1.0");
        exchange.getResponseHeaders().set("x-amzn-RequestId", REQUEST_ID);
        exchange.sendResponseHeaders(reply.status(), bytes.length);
        exchange.getResponseBody().write(bytes);
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  /** Runs on a thread of its own for each request, so it may block. */
  interface Rule {
    Reply replyTo(Request request) throws IOException, InterruptedException;
  }

  record Request(String action, JsonNode body, HttpRequest upstream) {
    Reply forward() throws IOException, InterruptedException {
      var response = UPSTREAM.send(upstream, HttpResponse.BodyHandlers.ofString());
      return new Reply(response.statusCode(), response.body());
    }

    Reply applyAndLoseReply() throws IOException, InterruptedException {
      forward();
      return Reply.LOST;
    }

    String partition() {
      return body.at("/Item/pk/S").asText()
          + body.at("/Key/pk/S").asText()
          + body.at("/ExpressionAttributeValues/:pk/S").asText();
    }

    boolean writesHead() {
      return body.at("/Item/sk/S").asText().equals("head");
    }

    /** A server's beat or its look for requests, which go on whatever the game does. */
    boolean isPresence() {
      return partition().startsWith("server#");
    }
  }

  record Reply(int status, String body) {
    /** The connection closes without an answer. */
    static final Reply LOST = new Reply(0, "");

    static final Reply THROTTLED = error(400, "ProvisionedThroughputExceededException");
    static final Reply DENIED = error(400, "AccessDeniedException");

    JsonNode json() throws IOException {
      return JSON.readTree(body);
    }

    static Reply error(int status, String code) {
      return error(status, code, "\"message\":\"secret\"");
    }

    static Reply error(int status, String code, String members) {
      String type = "com.amazonaws.dynamodb.v20120810#" + code;
      return new Reply(status, "{\"__type\":\"" + type + "\"," + members + "}");
    }
  }
}
