package dev.escrow.examples.audit;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.escrow.Escrow;
import dev.escrow.EscrowBuilder;
import dev.escrow.ProfileId;
import dev.escrow.ProfileStore;
import dev.escrow.ProfileView;
import dev.escrow.Scheduler;
import dev.escrow.admin.Admin;
import dev.escrow.admin.AdminBuilder;
import dev.escrow.admin.ProfileStatus;
import dev.escrow.examples.game.Auctions;
import dev.escrow.examples.game.Game;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.Parcel;
import dev.escrow.examples.game.Player;
import dev.escrow.storage.Storage;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/**
 * Takes a {@link Census} while servers trade, or lie dead with their locks held. It takes no lock
 * and writes nothing. Thread-safe; its methods block.
 *
 * <p>Each view is true by itself, but a trade can commit between two of them, and be counted twice
 * or not at all. So a census stands only if no head or journal record that it read has changed when
 * it has finished; otherwise it starts again.
 */
public final class Auditor implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final ObjectMapper JSON = new ObjectMapper();

  private final World world;
  private final ReadSet reads;
  private final Game game;
  private final Admin admin;

  /** An auditor of this world in this storage. */
  public Auditor(Storage storage, World world) {
    this(storage, world, escrow -> escrow, admin -> admin);
  }

  /** An auditor that runs on this scheduler, such as a test's. */
  Auditor(Storage storage, World world, Scheduler scheduler) {
    this(
        storage, world, escrow -> escrow.scheduler(scheduler), admin -> admin.scheduler(scheduler));
  }

  private Auditor(
      Storage storage,
      World world,
      UnaryOperator<EscrowBuilder> server,
      UnaryOperator<AdminBuilder> operator) {
    this.world = world;
    this.reads = new ReadSet(storage);
    this.game = Game.on(server.apply(Escrow.on(reads).serverName("auditor")).build());
    this.admin = operator.apply(Admin.on(reads)).build();
  }

  /** What storage held at some instant during this call. */
  public synchronized Census census() {
    long start = System.nanoTime();
    do {
      reads.clear();
      Census census = count();
      if (reads.isUnchanged()) {
        return census;
      }
    } while (System.nanoTime() - start < PATIENCE.toNanos());
    throw new IllegalStateException("storage never stood still for long enough to be counted");
  }

  private Census count() {
    Map<String, CompletableFuture<Census.Account>> accounts = new LinkedHashMap<>();
    for (String name : world.players()) {
      accounts.put(name, game.players().view(name).thenCombine(mailOf(name), Auditor::account));
    }
    CompletableFuture<Goods> guild = view(game.guilds(), World.GUILD, Goods.NONE);
    Goods lots =
        view(game.auctions(), World.AUCTION_HOUSE, Auctions.House.EMPTY)
            .join()
            .lots()
            .values()
            .stream()
            .map(lot -> lot.goods().plus(Goods.of(lot.bid())))
            .reduce(Goods.NONE, Goods::plus);
    Map<String, Census.Account> players = new LinkedHashMap<>();
    accounts.forEach((name, account) -> players.put(name, account.join()));
    return new Census(Collections.unmodifiableMap(players), guild.join(), lots);
  }

  private static Census.Account account(Optional<ProfileView<Player>> view, List<String> mail) {
    return new Census.Account(
        view.map(ProfileView::value).orElse(Player.NEW),
        contents(mail),
        view.flatMap(ProfileView::holder));
  }

  private static <T> CompletableFuture<T> view(ProfileStore<T> store, String key, T absent) {
    return store.view(key).thenApply(view -> view.map(ProfileView::value).orElse(absent));
  }

  private CompletableFuture<List<String>> mailOf(String player) {
    return admin
        .show(new ProfileId(game.players().name(), player))
        .thenApply(status -> status.map(ProfileStatus::mail).orElse(List.of()));
  }

  private static Goods contents(List<String> mail) {
    Goods all = Goods.NONE;
    for (String letter : mail) {
      try {
        all = all.plus(JSON.readValue(letter, Parcel.class).contents());
      } catch (JsonProcessingException e) {
        throw new UncheckedIOException("an inbox holds something other than a parcel", e);
      }
    }
    return all;
  }

  @Override
  public void close() {
    game.escrow().close();
  }
}
