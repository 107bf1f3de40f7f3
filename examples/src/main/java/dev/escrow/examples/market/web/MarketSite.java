package dev.escrow.examples.market.web;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.Quoted;
import dev.escrow.examples.market.Answer;
import dev.escrow.examples.market.Market;
import dev.escrow.examples.market.Refusal;
import dev.escrow.examples.market.Sabotage;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.http.staticfiles.Location;
import io.javalin.json.JavalinJackson;
import io.javalin.plugin.bundled.RateLimitPlugin;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Serves one market on 127.0.0.1. Requests run on the web server's threads. */
public final class MarketSite implements AutoCloseable {
  private static final int MOST_BODY_BYTES = 4096;

  /** Nothing is guessed: a missing field, a null or half a coin is an error. */
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(
              DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
          .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .build();

  record NewOffer(String player, String item, long price, String note) {}

  record Purchase(String player, String offer) {}

  record Banking(String request, String player, Goods goods) {}

  record Mail(String request, String player, String to, Goods goods, String note) {}

  record Move(String player, String to) {}

  record Who(String player) {}

  record Kill(String server) {}

  record Arm(Sabotage sabotage) {}

  record Switch(boolean on) {}

  private final Javalin server;

  /** Starts serving, on any free port if {@code port} is 0. This blocks. */
  public MarketSite(Market market, int port) {
    server =
        Javalin.create(
                config -> {
                  configure(config);
                  route(config.routes, market);
                  explainFailures(config.routes);
                })
            .start("127.0.0.1", port);
  }

  /** The page's address. */
  public URI address() {
    return URI.create("http://127.0.0.1:" + server.port() + "/");
  }

  private static void configure(JavalinConfig config) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.http.maxRequestSize = MOST_BODY_BYTES;
    config.jsonMapper(new JavalinJackson(JSON, false));
    config.staticFiles.add("/dev/escrow/examples/market/page", Location.CLASSPATH);
    // Two counters in all, so that no header or path of a request's choosing can add another.
    config.registerPlugin(
        new RateLimitPlugin(
            limits ->
                limits.setKeyFunction(
                    request -> request.method().equals(HandlerType.GET) ? "read" : "action")));
    config.routes.before(Guard::check);
  }

  private static void route(RoutesConfig routes, Market market) {
    routes.get("/api/state", request -> request.json(market.state()));
    routes.get(
        "/api/history/{player}",
        request -> request.json(market.history(request.pathParam("player"))));
    action(
        routes, "offer", NewOffer.class, it -> market.offer(it.player, it.item, it.price, it.note));
    action(routes, "accept", Purchase.class, it -> market.accept(it.offer, it.player));
    action(routes, "deposit", Banking.class, it -> market.deposit(it.request, it.player, it.goods));
    action(
        routes, "withdraw", Banking.class, it -> market.withdraw(it.request, it.player, it.goods));
    action(
        routes,
        "mail",
        Mail.class,
        it -> market.mail(it.request, it.player, it.to, it.goods, it.note));
    action(routes, "move", Move.class, it -> market.move(it.player, it.to));
    action(routes, "exploit", Who.class, it -> market.exploit(it.player));
    action(routes, "restore", Who.class, it -> market.restore(it.player));
    action(routes, "kill", Kill.class, it -> market.kill(it.server));
    action(routes, "sabotage", Arm.class, it -> market.sabotage(it.sabotage));
    action(routes, "bots", Switch.class, it -> market.bots(it.on));
    action(routes, "slow", Switch.class, it -> market.slow(it.on));
  }

  private static <T> void action(
      RoutesConfig routes, String name, Class<T> type, Function<T, CompletableFuture<Answer>> act) {
    routes.post(
        "/api/" + name,
        request -> {
          T body = JSON.readValue(request.bodyAsBytes(), type);
          if (body == null) {
            throw new IllegalArgumentException("the body must be a JSON object");
          }
          CompletableFuture<Answer> answer = act.apply(body);
          request.future(() -> answer.thenAccept(request::json));
        });
  }

  private static void explainFailures(RoutesConfig routes) {
    routes.exception(
        HttpResponseException.class,
        (e, request) -> refuse(request, e.getStatus(), e.getMessage()));
    routes.exception(Refusal.class, (e, request) -> refuse(request, 409, e.getMessage()));
    routes.exception(
        IllegalArgumentException.class, (e, request) -> refuse(request, 400, e.getMessage()));
    routes.exception(IOException.class, (e, request) -> refuse(request, 400, whatIsWrong(e)));
  }

  private static @Nullable String whatIsWrong(IOException failure) {
    if (failure instanceof ValueInstantiationException && failure.getCause() != null) {
      return failure.getCause().getMessage();
    }
    if (failure instanceof JsonMappingException mapping && !mapping.getPath().isEmpty()) {
      String field = String.valueOf(mapping.getPath().get(0).getFieldName());
      return "the field " + Quoted.of(field) + " is missing, unknown or malformed";
    }
    return "the body must be a JSON object";
  }

  private static void refuse(Context request, int status, @Nullable String message) {
    request.status(status).json(new Answer(false, String.valueOf(message)));
  }

  @Override
  public void close() {
    server.stop();
  }
}
