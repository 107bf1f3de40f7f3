package dev.escrow.benchmarks.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.escrow.benchmarks.rig.Clocks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP proxy on loopback in front of a local DynamoDB server. It records and prices every
 * request, whichever client or process sends it. Thread-safe.
 */
public final class Wire implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int TRIES = 5;
  private static final String TARGET = "X-Amz-Target";
  private static final String API = "DynamoDB_20120810.";
  private static final String CONTENT_TYPE = "application/x-amz-json-1.0";

  private final URI server;
  private final HttpServer proxy;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).executor(Runnable::run).build();
  private final Biller biller = new Biller(this::getItem);
  private final List<Exchange> exchanges = new ArrayList<>();
  private volatile Duration delay = Duration.ZERO;
  private volatile String authorization = "";
  private @Nullable RuntimeException fault;
  private long compared;
  private long agreed;

  public Wire(URI server) throws IOException {
    // Otherwise each answer waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    this.server = server;
    this.proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
    proxy.setExecutor(threads);
    proxy.createContext("/", this::relay);
    proxy.start();
  }

  public URI endpoint() {
    return URI.create("http://127.0.0.1:" + proxy.getAddress().getPort());
  }

  /** Holds every request back this long, so that those sent together are seen to overlap. */
  public void delay(Duration each) {
    delay = each;
  }

  /** The exchanges that were answered while this ran. */
  public Trace record(Runnable work) {
    drain();
    work.run();
    return drain();
  }

  /**
   * Of several tries, the one with the median number of requests, since background work joins a
   * few. It leaves out beats and polling, and what prepares each try.
   */
  public Trace typical(Runnable prepare, Runnable work) {
    List<Trace> tries = new ArrayList<>();
    for (int i = 0; i < TRIES; i++) {
      prepare.run();
      tries.add(record(work).withoutPresence());
    }
    tries.sort(Comparator.comparingInt(Trace::requests).thenComparingInt(Trace::roundTrips));
    return tries.get(TRIES / 2);
  }

  /** How often the price matched the server's own ConsumedCapacity, as a sentence. */
  public synchronized String agreement() {
    return String.format(
        Locale.ROOT,
        "The proxy's price equalled the server's `ConsumedCapacity` on %,d of %,d requests.",
        agreed,
        compared);
  }

  /** The exchanges that were answered since the last call. */
  public synchronized Trace drain() {
    if (fault != null) {
      throw new IllegalStateException("a request went uncounted", fault);
    }
    Trace trace = new Trace(List.copyOf(exchanges));
    exchanges.clear();
    return trace;
  }

  private void relay(HttpExchange call) throws IOException {
    try (call) {
      long start = System.nanoTime();
      authorization = call.getRequestHeaders().getFirst("Authorization");
      String operation = call.getRequestHeaders().getFirst(TARGET).substring(API.length());
      ObjectNode request = (ObjectNode) JSON.readTree(call.getRequestBody());
      if (operation.endsWith("Item") || operation.equals("Query")) {
        request.put("ReturnConsumedCapacity", "TOTAL");
      }
      Clocks.sleep(delay);
      HttpResponse<byte[]> response = send(operation, request);
      note(operation, request, JSON.readTree(response.body()), response.statusCode() == 200, start);
      call.getResponseHeaders().set("Content-Type", CONTENT_TYPE);
      call.sendResponseHeaders(response.statusCode(), response.body().length);
      call.getResponseBody().write(response.body());
    }
  }

  private void note(String operation, JsonNode request, JsonNode response, boolean ok, long start) {
    try {
      JsonNode reported = response.at("/ConsumedCapacity/CapacityUnits");
      biller
          .charge(operation, request, response, ok)
          .ifPresent(charge -> add(operation, charge, reported, start));
    } catch (RuntimeException e) {
      synchronized (this) {
        fault = e;
      }
    }
  }

  private synchronized void add(
      String operation, Biller.Charge charge, JsonNode reported, long start) {
    double read = charge.readUnits();
    double write = charge.writeUnits();
    exchanges.add(new Exchange(operation, charge.subject(), start, System.nanoTime(), read, write));
    // dynalite charges nothing for an empty query, where DynamoDB charges its minimum.
    if (reported.asDouble() > 0) {
      compared++;
      agreed += reported.asDouble() == read + write ? 1 : 0;
    }
  }

  private JsonNode getItem(JsonNode request) {
    try {
      return JSON.readTree(send("GetItem", request).body());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Local servers want a signature, and do not check it. */
  private HttpResponse<byte[]> send(String operation, JsonNode request) throws IOException {
    try {
      return client.send(
          HttpRequest.newBuilder(server)
              .header(TARGET, API + operation)
              .header("Content-Type", CONTENT_TYPE)
              .header("Authorization", authorization)
              .header("X-Amz-Date", "20300101T000000Z")
              .POST(HttpRequest.BodyPublishers.ofByteArray(JSON.writeValueAsBytes(request)))
              .build(),
          HttpResponse.BodyHandlers.ofByteArray());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }

  @Override
  public void close() {
    proxy.stop(0);
    threads.shutdownNow();
  }
}
