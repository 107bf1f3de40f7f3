package dev.escrow.examples.market.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.escrow.examples.audit.World;
import dev.escrow.examples.backend.GameServer;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.market.Answer;
import dev.escrow.examples.market.Market;
import dev.escrow.examples.market.MarketState;
import dev.escrow.examples.market.Refusal;
import dev.escrow.examples.market.Sabotage;
import dev.escrow.storage.InMemoryStorage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class MarketSiteTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final String MOVE = "{'player':'alice','to':'west'}";

  private final InMemoryStorage table = new InMemoryStorage();
  private final Market market = new Market(table);
  private final MarketSite site = new MarketSite(market, 0);

  @AfterEach
  void close() {
    site.close();
    market.close();
  }

  @Test
  void aSaleShowsItsCallsAndSellsOnce() throws Exception {
    assertThat(buyShield().body()).contains("The trade went through.");
    assertThat(buyShield().body()).contains("Already done.");

    JsonNode sale = JSON.readTree(get("api/state").body()).at("/feed/1");
    assertThat(sale.findValuesAsText("step"))
        .containsExactly("copy", "copy", "prepare", "prepare", "decide", "settle", "settle");
    assertThat(sale.get("writeUnits").asInt()).isEqualTo(5);
    awaitWithSteadyTotals(() -> goodsOf(0).coins() == 220);
  }

  @Test
  void aKilledServerIsTakenOverWhileTheTotalsStandStill() throws Exception {
    post("sabotage", "{'sabotage':'KILL_BEFORE_DECISION'}");

    CompletableFuture<Answer> sale =
        market.accept(market.state().offers().get(0).offer().id(), "alice");
    awaitWithSteadyTotals(() -> market.state().servers().get(0).health() != MarketState.Health.UP);
    assertThat(post("kill", "{'server':'west'}").statusCode()).isEqualTo(409);
    assertThat(post("move", MOVE).body()).contains("east is down");
    awaitWithSteadyTotals(sale::isDone);
    assertThat(market.state().feed().get(1).status()).isEqualTo(MarketState.Status.ROLLED_BACK);
    assertThat(get("api/state").body()).contains("west takes over from east", "draft dropped");
    assertThat(buyShield().body()).contains("The trade went through.");
  }

  @Test
  void aLostReplyIsSentAgain() throws Exception {
    post("sabotage", "{'sabotage':'LOSE_DECISION_REPLY'}");

    assertThat(buyShield().body()).contains("The trade went through.");
    assertThat(market.state().feed().get(0).calls())
        .filteredOn(call -> call.step().equals("decide"))
        .extracting(MarketState.Row::note)
        .containsExactly("reply lost", "committed");
    assertThat(market.state().sabotage()).isEqualTo(Sabotage.NONE);
  }

  @Test
  void bankMailMovesAndBotsKeepTheTotals() throws Exception {
    String sword = "{'request':'%s','player':'%s','goods':{'coins':0,'items':['iron sword']}%s}";
    post("deposit", sword.formatted("1", "alice", ""));
    post("withdraw", sword.formatted("1", "erin", ""));
    post("mail", sword.formatted("2", "erin", ",'to':'bob','note':'hi'"));
    post("move", MOVE);

    awaitWithSteadyTotals(() -> goodsOf(1).items().contains("iron sword"));
    awaitWithSteadyTotals(() -> "west".equals(market.state().players().get(0).server()));
    assertThat(get("api/history/bob").body()).contains("Opened mail", "iron sword");
    assertThat(get("api/history/nobody").statusCode()).isEqualTo(400);
    post("bots", "{'on':true}");
    awaitWithSteadyTotals(() -> market.state().feed().size() > 4);
  }

  @Test
  void theTotalsComeFromStorage() {
    try (GameServer forger = GameServer.start("forger", table)) {
      forger.game().guilds().shared(World.GUILD).updateAndSave(held -> Goods.of(1)).join();
    }

    await().until(() -> market.state().totals().coins() == 1001);
    assertThat(market.state().totals().problems())
        .containsExactly("there are 1001 coins, not 1000");
  }

  @Test
  void otherOriginsAndHostsAreRefused() throws Exception {
    String own = "http://" + site.address().getAuthority();
    assertThat(post("move", MOVE, "Origin", "http://other.test").statusCode()).isEqualTo(403);
    assertThat(post("move", MOVE, "Origin", "http://127.0.0.1:1").statusCode()).isEqualTo(403);
    assertThat(post("move", MOVE, "Origin", "null").statusCode()).isEqualTo(403);
    assertThat(post("move", MOVE, "Sec-Fetch-Site", "same-site").statusCode()).isEqualTo(403);
    assertThat(post("move", MOVE, "Content-Type", "text/plain").statusCode()).isEqualTo(415);
    assertThat(statusLine("/api/state", "localhost.other.test")).contains("403");
    assertThat(statusLine("/", "other.test")).contains("403");
    assertThat(market.state().feed()).isEmpty();

    assertThat(statusLine("/", "localhost:" + site.address().getPort())).contains("200");
    assertThat(post("move", MOVE, "Origin", own).statusCode()).isEqualTo(200);
    assertThat(get("").headers().firstValue("Content-Security-Policy").orElseThrow())
        .startsWith("default-src 'none'")
        .doesNotContain("unsafe");
  }

  @Test
  void badInputIsExplainedAndChangesNothing() throws Exception {
    String offer = "{'player':'alice','item':'iron sword','price':%s,'note':'%s'}";
    String deposit = "{'request':'1','player':'alice','goods':{'coins':%s,'items':[%s]}}";
    refused("offer", offer.formatted("-1", ""), "negative");
    refused("offer", offer.formatted("1.5", ""), "price");
    refused("offer", offer.formatted("null", ""), "price");
    refused("offer", offer.formatted("9".repeat(20), ""), "price");
    refused("offer", offer.formatted("1", "x".repeat(81)), "80 characters");
    refused("deposit", deposit.formatted("-5", ""), "negative");
    refused("deposit", deposit.formatted("0", ""), "choose some coins");
    refused("deposit", deposit.formatted("1", "null"), "goods");
    refused("deposit", deposit.formatted("1", "'moon'"), "no such item");
    refused("move", "{'player':'nobody','to':'west'}", "no such player");
    refused("move", "{'player':'alice','to':'north'}", "no such server");
    refused("move", "{}", "player");
    refused("move", "null", "JSON object");
    refused("move", "[".repeat(2000), "JSON object");
    refused("kill", "{'server':'north'}", "no such server");
    assertThat(post("move", " ".repeat(5000) + MOVE).statusCode()).isEqualTo(413);
    assertThat(market.state().feed()).isEmpty();
    assertThat(market.state().offers()).hasSize(3);
  }

  @Test
  void aFloodOfActionsIsRefused() {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(1))
        .until(() -> post("slow", "{'on':false}").statusCode() == 429);
  }

  @Test
  void theQueueOfTradesIsBounded() {
    market.sabotage(Sabotage.LOSE_DECISION_REPLY);

    assertThatThrownBy(
            () ->
                IntStream.range(0, 100).forEach(i -> market.deposit("r" + i, "alice", Goods.of(1))))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("Too many");
  }

  private void awaitWithSteadyTotals(BooleanSupplier condition) {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              assertThat(market.state().totals().problems()).isEmpty();
              return condition.getAsBoolean();
            });
  }

  private Goods goodsOf(int player) {
    return market.state().players().get(player).goods();
  }

  private void refused(String action, String body, String reason) throws Exception {
    HttpResponse<String> reply = post(action, body);
    assertThat(reply.body()).contains(reason);
    assertThat(reply.statusCode()).as(body).isEqualTo(400);
  }

  private HttpResponse<String> buyShield() throws Exception {
    return post(
        "accept",
        "{'player':'alice','offer':'" + market.state().offers().get(0).offer().id() + "'}");
  }

  private HttpResponse<String> get(String path) throws Exception {
    return HTTP.send(
        HttpRequest.newBuilder(site.address().resolve(path)).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  private HttpResponse<String> post(String action, String body) throws Exception {
    return post(action, body, "Content-Type", "application/json");
  }

  private HttpResponse<String> post(String action, String body, String header, String value)
      throws Exception {
    return HTTP.send(
        HttpRequest.newBuilder(site.address().resolve("api/" + action))
            .header("Content-Type", "application/json")
            .setHeader(header, value)
            .POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  /** The JDK's client will not send a Host header of the caller's choosing. */
  private String statusLine(String path, String host) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), site.address().getPort())) {
      String request =
          "GET " + path + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8)
          .lines()
          .findFirst()
          .orElseThrow();
    }
  }
}
