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
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;

/** How many trades one server makes in a second, and their CPU time with the SDK. */
public final class Throughput {
  private static final int PLAYERS = 1000;

  private static final Duration WARM_UP = Duration.ofSeconds(10);
  private static final Duration MEASURED = Duration.ofSeconds(5);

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

  private final ItemList shape = new ItemList();
  private final Random random = new Random(0);
  private final AtomicLong trades = new AtomicLong();
  private final Escrow escrow;
  private final List<Profile<ItemList.Player>> players;

  private Throughput(Escrow escrow) {
    this.escrow = escrow;
    players = Many.players(shape.storeOn(escrow), PLAYERS, i -> shape.ofSize(Shape.KB, i));
  }

  public static void run(Rig rig) {
    Executor later = CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS, Runnable::run);
    SdkAsyncHttpClient http = rig.own(new Distant(NettyNioAsyncHttpClient.create(), later));
    DynamoDbAsyncClient client =
        rig.own(Rig.clientBuilder(rig.dynalite()).httpClient(http).build());
    new Throughput(rig.own(Rig.escrowOn(client))).print();
  }

  private void print() {
    tradeFor(WARM_UP);
    trades.set(0);
    LongSupplier cpu = Clocks.cpuStopwatch();
    long server = Clocks.childCpuNanos();
    double seconds = Clocks.seconds(() -> tradeFor(MEASURED));
    double count = trades.doubleValue();
    Table.start(
            "Trades a second: 1,000 profiles of 1 KB, 10 ms added to each request, 40 in flight",
            "trades a second",
            "client CPU per trade, µs",
            "dynalite's, µs")
        .row(
            count / seconds,
            cpu.getAsLong() / 1e3 / count,
            (Clocks.childCpuNanos() - server) / 1e3 / count);
  }

  private void tradeFor(Duration duration) {
    long end = System.nanoTime() + duration.toNanos();
    Many.atOnce(PLAYERS / 2, pair -> tradeUntil(2 * pair, end));
  }

  /** A pair starts its next trade, the other way round, as soon as its last has ended. */
  private CompletableFuture<Boolean> tradeUntil(int seller, long end) {
    return shape
        .trade(escrow, players.get(seller), players.get(seller ^ 1), random)
        .thenCompose(
            done -> {
              trades.incrementAndGet();
              boolean over = System.nanoTime() - end >= 0 && seller % 2 == 1;
              return over ? completedFuture(true) : tradeUntil(seller ^ 1, end);
            });
  }
}
