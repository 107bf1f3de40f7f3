package dev.escrow.simulation;

import dev.escrow.admin.Admin;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** The operator's tool on one machine, which suffers the same faults as the game's servers. */
final class Console {
  private final Node node;
  private final Admin admin;

  Console(World world, Fleet fleet) {
    this.node = fleet.startBystander("op");
    this.admin =
        Admin.on(node.server.storage())
            .scheduler(node.server.scheduler())
            .random(new SplittableRandom(world.chance.seed()))
            .timings(world.mix.timings())
            .build();
  }

  boolean isKilled() {
    return node.server.isKilled();
  }

  /** Runs a command, and passes on its result if it succeeds. */
  <R> void run(String name, Function<Admin, CompletableFuture<R>> command, Consumer<R> onSuccess) {
    run(name, command, onSuccess, () -> {});
  }

  /**
   * Runs a command, and calls exactly one of the listeners.
   *
   * @param onFailure also hears that the tool was killed, perhaps in the middle of a storage call
   */
  <R> void run(
      String name,
      Function<Admin, CompletableFuture<R>> command,
      Consumer<R> onSuccess,
      Runnable onFailure) {
    CompletableFuture<R> future = command.apply(admin);
    CompletableFuture<Void> ended = new CompletableFuture<>();
    Runnable fail =
        () -> {
          if (ended.complete(null)) {
            onFailure.run();
          }
        };
    node.server.killed().thenRun(fail);
    node.watch(
        () -> name,
        future,
        (result, failure) -> {
          if (failure != null) {
            fail.run();
          } else if (ended.complete(null)) {
            onSuccess.accept(result);
          }
        });
  }
}
