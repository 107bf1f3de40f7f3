import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.Escrow;
import dev.escrow.Metrics;
import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.Profile;
import dev.escrow.dynamodb.DynamoDbStorage;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Storage;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A game server of either release. It reads lines of {@code ID COMMAND ARGUMENT...}, answers each
 * with {@code ID ANSWER}, reports {@code event WHAT}, and closes when its input ends.
 */
public class Server {
  private final Map<String, Profile<Player>> sessions = new ConcurrentHashMap<>();
  private final Game game;
  private volatile String death = "never";

  private Server(Storage storage) {
    Metrics takeovers =
        new Metrics() {
          @Override
          public void lockTakenOver(String store) {
            System.out.println("event takeover");
          }
        };
    game = Game.on(Escrow.on(mortal(storage)).metrics(takeovers).build());
  }

  public static void main(String[] arguments) {
    try (var client = Game.clientOf(URI.create(arguments[0]))) {
      Server server = new Server(DynamoDbStorage.create(client, "game"));
      new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(server::obey);
      server.game.close();
    }
  }

  private void obey(String line) {
    String[] words = line.split(" ");
    completedFuture(words)
        .thenCompose(this::start)
        .exceptionally(failure -> failure.getCause().getClass().getSimpleName())
        .thenAccept(answer -> System.out.println(words[0] + " " + answer));
  }

  private CompletableFuture<String> start(String[] words) {
    String id = words[0];
    String key = words[2];
    return switch (words[1]) {
      case "load" -> game.players().load(key).thenApply(this::admit);
      case "grant" -> grant(key, Player.diaryOf(Integer.parseInt(words[3])));
      case "step" -> sessions.get(key).update(Player::step).thenApply(Server::describe);
      case "mail" -> game.mail(id, party(key), words[3]).thenCompose(Server::settled);
      case "trade" ->
          game.trade(id, party(key), party(words[3]), Duration.ofSeconds(Long.parseLong(words[4])))
              .thenCompose(Server::settled);
      case "die" -> {
        death = key;
        yield completedFuture("armed");
      }
      default -> throw new IllegalArgumentException(words[1]);
    };
  }

  private String admit(Profile<Player> session) {
    sessions.put(session.key(), session);
    session.ended().thenAccept(reason -> System.out.println("event " + reason));
    return describe(session.get());
  }

  private CompletableFuture<String> grant(String key, String diary) {
    return sessions
        .get(key)
        .redeem(key, player -> player.plus(Goods.grantOf(key)).withDiary(diary))
        .thenCompose(Server::settled);
  }

  private Participant<Player> party(String key) {
    return key.startsWith("bank") ? game.players().shared(key) : sessions.get(key);
  }

  private static String describe(Player player) {
    return "coins=" + player.goods().coins() + ",steps=" + player.steps();
  }

  private static CompletableFuture<String> settled(Outcome outcome) {
    if (outcome instanceof Outcome.Pending pending) {
      return pending.resolution().thenCompose(Server::settled);
    }
    return completedFuture(
        outcome instanceof Outcome.Aborted aborted
            ? "Aborted:" + aborted.reason()
            : outcome.getClass().getSimpleName());
  }

  /** Once armed, the process dies just before or just after its next commit's decision. */
  private Storage mortal(Storage storage) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          boolean commit =
              arguments != null && arguments[0] instanceof Proposal it && it.entry() != null;
          if (commit && !death.equals("never")) {
            if (death.equals("after")) {
              ((CompletableFuture<?>) method.invoke(storage, arguments)).join();
            }
            Runtime.getRuntime().halt(137);
          }
          return method.invoke(storage, arguments);
        };
    return (Storage)
        Proxy.newProxyInstance(
            Server.class.getClassLoader(), new Class<?>[] {Storage.class}, handler);
  }
}
