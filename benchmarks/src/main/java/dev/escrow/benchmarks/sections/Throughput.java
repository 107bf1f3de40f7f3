package dev.escrow.benchmarks.sections;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.benchmarks.data.ItemList;
import dev.escrow.benchmarks.data.Shape;
import dev.escrow.benchmarks.rig.Clocks;
import dev.escrow.benchmarks.rig.Many;
import dev.escrow.benchmarks.rig.Rig;
import dev.escrow.benchmarks.rig.Table;
import dev.escrow.benchmarks.rivals.Replay;
import dev.escrow.dynamodb.DynamoDbStorage;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;

/** Trades a second, against the same client sending three bare writes for each. */
public final class Throughput {
  private static final int PLAYERS = 1000;

  /** Escrow's default limit on requests in flight. */
  private static final int IN_FLIGHT = 40;

  private static final Duration SPELL = Duration.ofSeconds(3);
  private static final int WARM_UP_SPELLS = 3;
  private static final int SPELLS = 3;

  /** Holds each request back, without blocking a thread. */
  private record Distant(SdkAsyncHttpClient near, Executor later) implements SdkAsyncHttpClient {
    @Override
    public CompletableFuture<Void> execute(AsyncExecuteRequest request) {
      return CompletableFuture.supplyAsync(() -> near.execute(request), later)
          .thenCompose(sent -> sent);
    }

    @Override
    public void close() {
      near.close();
    }
  }

  /** Several callers, each of which starts a trade as soon as its last has ended. */
  private static final class Load {
    private final int callers;
    private final IntFunction<CompletableFuture<?>> trade;
    private final AtomicLong trades = new AtomicLong();
    private double seconds;
    private long cpuNanos;
    private long serverNanos;

    Load(int callers, IntFunction<CompletableFuture<?>> trade) {
      this.callers = callers;
      this.trade = trade;
    }

    void runOneSpell() {
      LongSupplier cpu = Clocks.cpuStopwatch();
      long server = Clocks.childCpuNanos();
      long start = System.nanoTime();
      Many.atOnce(callers, caller -> tradeUntil(caller, start + SPELL.toNanos()));
      seconds += Clocks.secondsSince(start);
      cpuNanos += cpu.getAsLong();
      serverNanos += Clocks.childCpuNanos() - server;
    }

    void forget() {
      trades.set(0);
      seconds = 0;
      cpuNanos = 0;
      serverNanos = 0;
    }

    private CompletableFuture<Boolean> tradeUntil(int caller, long end) {
      return trade
          .apply(caller)
          .thenCompose(
              done -> {
                trades.incrementAndGet();
                return System.nanoTime() - end < 0
                    ? tradeUntil(caller, end)
                    : completedFuture(true);
              });
    }

    double rate() {
      return trades.get() / seconds;
    }

    double microsEach(long nanos) {
      return nanos / 1000.0 / trades.get();
    }
  }

  private Throughput() {}

  public static void run(Rig rig) {
    Executor later = CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS, Runnable::run);
    SdkAsyncHttpClient http = rig.own(new Distant(NettyNioAsyncHttpClient.create(), later));
    DynamoDbAsyncClient client =
        rig.own(Rig.clientBuilder(rig.dynalite()).httpClient(http).build());
    Map<String, Load> loads = new LinkedHashMap<>();
    Load escrow = escrow(rig.own(Rig.escrowOn(client)));
    loads.put("**Escrow**", escrow);
    Many.atOnce(escrow.callers, caller -> escrow.trade.apply(caller).thenApply(done -> true));
    Replay replay = new Replay(DynamoDbStorage.create(client, "game"), IN_FLIGHT);
    loads.put("Escrow's three conditional requests, replayed", new Load(IN_FLIGHT, replay::trade));
    Load bare = bare(client);
    loads.put("three bare `PutItem`s", bare);
    // They take turns, so that a change in the machine's speed falls on all.
    for (int spell = -WARM_UP_SPELLS; spell < SPELLS; spell++) {
      if (spell == 0) {
        loads.values().forEach(Load::forget);
      }
      loads.values().forEach(Load::runOneSpell);
    }
    Table table =
        Table.start(
            "Trades a second: 1,000 profiles of 1 KB, 10 ms added to each request, 40 in flight",
            "by",
            "trades a second",
            "share of bare writes (target 80%)",
            "client CPU per trade, µs",
            "dynalite's, µs");
    loads.forEach(
        (name, load) ->
            table.row(
                name,
                load.rate(),
                Math.round(100 * load.rate() / bare.rate()) + "%",
                load.microsEach(load.cpuNanos),
                load.microsEach(load.serverNanos)));
  }

  private static Load escrow(Escrow escrow) {
    ItemList shape = new ItemList();
    List<Profile<ItemList.Player>> players =
        Many.players(shape.storeOn(escrow), PLAYERS, i -> shape.ofSize(Shape.KB, i));
    Random random = new Random(0);
    long[] turns = new long[PLAYERS / 2];
    return new Load(
        turns.length,
        pair -> {
          int seller = 2 * pair + (int) (turns[pair]++ & 1);
          return shape.trade(escrow, players.get(seller), players.get(seller ^ 1), random);
        });
  }

  /** No conditions, no encoding, and every connection busy: the most that this client can do. */
  private static Load bare(DynamoDbAsyncClient client) {
    ItemList shape = new ItemList();
    AttributeValue profile =
        AttributeValue.fromB(SdkBytes.fromByteArray(shape.encode(shape.ofSize(Shape.KB, 0))));
    AtomicLong records = new AtomicLong();
    return new Load(
        IN_FLIGHT,
        caller ->
            put(client, "first" + caller, profile)
                .thenCompose(done -> put(client, "second" + caller, profile))
                .thenCompose(
                    done ->
                        put(
                            client,
                            "trade" + records.incrementAndGet(),
                            AttributeValue.fromS("done"))));
  }

  private static CompletableFuture<?> put(
      DynamoDbAsyncClient client, String key, AttributeValue data) {
    Map<String, AttributeValue> item =
        Map.of("pk", AttributeValue.fromS(key), "sk", AttributeValue.fromS("bare"), "data", data);
    return client.putItem(PutItemRequest.builder().tableName("game").item(item).build());
  }
}
