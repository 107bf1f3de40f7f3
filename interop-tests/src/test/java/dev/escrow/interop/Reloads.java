package dev.escrow.interop;

import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.StoreBuilder;
import dev.escrow.testing.TestCluster;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Takes a profile from one server to another. */
final class Reloads {
  private Reloads() {}

  /** Changes a new profile on one server, and returns what a second server then loads. */
  static <T> T after(
      T template,
      UnaryOperator<T> change,
      Consumer<StoreBuilder<T>> first,
      Consumer<StoreBuilder<T>> second) {
    TestCluster cluster = TestCluster.withSeed(1);
    Profile<T> alice = store(cluster, "first", template, first).load("alice").join();
    alice.update(change).join();
    return store(cluster, "second", template, second).load("alice").join().get();
  }

  /** The same, through a migration, so that the stored JSON is checked property by property. */
  static <T> T afterMigration(
      T template, UnaryOperator<T> change, Consumer<StoreBuilder<T>> settings) {
    return after(
        template,
        change,
        settings,
        settings.andThen(
            store ->
                store.migration(
                    "reorder",
                    json -> {
                      String name = json.fieldNames().next();
                      json.set(name, json.remove(name));
                    })));
  }

  @SuppressWarnings("unchecked") // No template here is generic.
  static <T> ProfileStore<T> store(
      TestCluster cluster, String server, T template, Consumer<StoreBuilder<T>> settings) {
    StoreBuilder<T> store =
        cluster.start(server).escrow().store("players", (Class<T>) template.getClass());
    settings.accept(store.template(template));
    return store.build();
  }
}
