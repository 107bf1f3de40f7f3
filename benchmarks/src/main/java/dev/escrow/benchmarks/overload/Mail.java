package dev.escrow.benchmarks.overload;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.escrow.Profile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Every server mails one online player, back to back, while she plays. */
final class Mail {
  private static final Duration SPAN = ofSeconds(30);
  private static final Duration TICK = ofMillis(20);

  /** A claim's two round trips, should both be as slow as the model makes them. */
  private static final double CLAIM_WRITES_SECONDS = 0.25;

  private Mail() {}

  static Report fromACrowd(World world, int servers) {
    Profile<Purse> star = world.start().admit(1).get(0);
    Map<Node, Profile<Purse>> fans = new LinkedHashMap<>();
    world.start(servers).forEach(node -> fans.put(node, node.admit(1).get(0)));
    Traffic letters = new Traffic(world);
    fans.forEach((node, fan) -> letters.backToBack(() -> node.mail(fan, List.of(star.key()))));
    Traffic updates = new Traffic(world).atRate(20, () -> star.update(Purse::played));

    List<Double> claims = new ArrayList<>();
    for (long tick = 0; tick < SPAN.dividedBy(TICK); tick++) {
      world.time.advance(TICK);
      while (claims.size() < star.get().coins()) {
        claims.add(world.now());
      }
    }
    letters.stop();
    updates.stop();
    List<Double> sent = letters.successes();
    double longestWait = 0;
    for (int i = 0; i < sent.size(); i++) {
      double claimed = i < claims.size() ? claims.get(i) : world.now();
      longestWait = Math.max(longestWait, claimed - sent.get(i));
    }
    return new Report()
        .atLeast("sent", sent.size(), SPAN.toSeconds())
        .note("claimed", claims.size())
        .atMost("longest in the inbox, s", longestWait, 2)
        .atMost("her slowest update, s", updates.longestSeconds(), CLAIM_WRITES_SECONDS)
        .failures("her updates that failed", updates, 0)
        .failures("letters refused", letters, 0);
  }
}
