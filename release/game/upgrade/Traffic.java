import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Trades, deposits and mail among a crowd of players, wherever each of them is. */
final class Traffic {
  static final List<String> PLAYERS = IntStream.range(0, 32).mapToObj(i -> "player" + i).toList();
  static final List<String> BANKS = IntStream.range(0, 4).mapToObj(i -> "bank" + i).toList();

  final Map<String, ServerProcess> whereabouts = new ConcurrentHashMap<>();
  private List<CompletableFuture<Void>> clients = List.of();
  private volatile boolean stopped;

  void start() {
    clients =
        IntStream.range(0, 4)
            .mapToObj(
                seed ->
                    CompletableFuture.runAsync(
                        () -> play(new Random(seed)), task -> new Thread(task).start()))
            .toList();
  }

  void stop() {
    stopped = true;
    clients.forEach(CompletableFuture::join);
  }

  List<String> playersOn(ServerProcess server) {
    return PLAYERS.stream().filter(player -> whereabouts.get(player) == server).toList();
  }

  private void play(Random random) {
    while (!stopped) {
      String player = pick(random, PLAYERS);
      ServerProcess server = whereabouts.get(player);
      // What a new server writes shuts the old ones out, so half the banks and inboxes are spared.
      int share = server.release.equals("new") ? 2 : 1;
      String bank = pick(random, BANKS.subList(0, BANKS.size() / share));
      String recipient = pick(random, PLAYERS.subList(0, PLAYERS.size() / share));
      String other = pick(random, PLAYERS);
      switch (random.nextInt(8)) {
        case 0 -> server.ask("mail " + player + " " + recipient);
        case 1 -> server.ask("trade " + player + " " + bank + " 0");
        case 2 -> server.ask("trade " + bank + " " + player + " 0");
        default -> {
          if (!other.equals(player) && whereabouts.get(other) == server) {
            server.ask("trade " + player + " " + other + " 0");
          }
        }
      }
      Game.sleep(Duration.ofMillis(60));
    }
  }

  private static String pick(Random random, List<String> keys) {
    return keys.get(random.nextInt(keys.size()));
  }
}
