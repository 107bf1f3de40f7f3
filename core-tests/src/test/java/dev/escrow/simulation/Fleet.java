package dev.escrow.simulation;

import dev.escrow.Profile;
import dev.escrow.Timings;
import dev.escrow.error.UnsavedProfilesException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Every server that has been started, and those that still take work. */
final class Fleet {
  private static final Duration WEEK = Duration.ofDays(8);

  private final World world;
  private final List<Node> all = new ArrayList<>();
  private final List<Node> game = new ArrayList<>();
  private Consumer<Node> onStart = node -> {};
  private Duration weeksPassed = Duration.ZERO;
  private Release release;

  Fleet(World world) {
    this.world = world;
    this.release = world.chance.percent(75) ? Release.FIRST : Release.GEMS;
  }

  void onStart(Consumer<Node> listener) {
    onStart = onStart.andThen(listener);
  }

  List<Node> serving() {
    return game.stream().filter(node -> !node.closing && !node.server.isKilled()).toList();
  }

  List<Node> all() {
    return all;
  }

  /** Replaces the servers that have died or closed. */
  void replenish() {
    List<Node> serving = serving();
    long handlers = serving.stream().filter(Node::isStateless).count();
    for (long i = serving.size() - handlers; i < world.mix.servers(); i++) {
      start("s" + all.size(), world.mix.timings());
    }
    for (long i = handlers; i < world.mix.handlers(); i++) {
      game.add(boot("h" + all.size(), world.mix.timings(), true));
    }
  }

  Node start(String name, Timings timings) {
    Node node = boot(name, timings, false);
    game.add(node);
    return node;
  }

  /** Starts a machine that suffers faults, but gets none of the game's work. */
  Node startBystander(String name) {
    return boot(name + all.size(), world.mix.timings(), false);
  }

  private Node boot(String name, Timings timings, boolean stateless) {
    Node node = new Node(world, name, release, timings, stateless);
    node.note(() -> "starts, with the release " + node.release);
    all.add(node);
    skew(node, Duration.ZERO);
    onStart.accept(node);
    return node;
  }

  /** Servers that start from now on run the next release, if there is one. */
  void deploy() {
    release = release.next();
  }

  void skew(Node node, Duration ahead) {
    node.server.skewClock(weeksPassed.plus(ahead));
  }

  /** Moves every wall clock on by more than a week. */
  void nextWeek() {
    world.note("world", () -> "a week passes");
    weeksPassed = weeksPassed.plus(WEEK);
    all.forEach(node -> skew(node, Duration.ZERO));
    world.lateCopies.nextWeek();
    world.model.nextWeek();
  }

  /** Closes a server, which promises that it saved every session that it does not name. */
  void close(Node node) {
    node.closing = true;
    List<Seat> open =
        node.seats.stream().filter(seat -> seat.profile.state() != Profile.State.ENDED).toList();
    node.watch(
        () -> "close",
        node.escrow().closeAsync(),
        (closed, failure) -> {
          world.tally.count(
              failure == null
                  ? Tally.Path.CLOSED_WITH_ALL_SAVED
                  : Tally.Path.CLOSED_WITH_SOME_UNSAVED);
          for (Seat seat : open) {
            if (failure == null
                || !((UnsavedProfilesException) failure).unsaved().containsKey(seat.id())) {
              seat.allSaved();
            }
          }
        });
  }

  /** Lets time pass until every call on a live server has been answered. */
  void awaitAnswers() {
    world.await(this::unanswered);
  }

  private @Nullable Object unanswered() {
    for (Node node : all) {
      Supplier<String> call = node.awaited();
      if (call != null) {
        return new Unanswered(node, call);
      }
    }
    return null;
  }

  private record Unanswered(Node node, Supplier<String> call) {
    @Override
    public String toString() {
      return call.get() + " on " + node;
    }
  }
}
