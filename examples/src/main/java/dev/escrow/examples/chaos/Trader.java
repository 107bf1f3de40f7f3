package dev.escrow.examples.chaos;

import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.ProfileView;
import dev.escrow.examples.audit.World;
import dev.escrow.examples.backend.Pause;
import dev.escrow.examples.chaos.Report.Kind;
import dev.escrow.examples.chaos.Report.Route;
import dev.escrow.examples.chaos.Report.Transfer;
import dev.escrow.examples.game.Game;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.GuildBank;
import dev.escrow.examples.game.Lobby;
import dev.escrow.examples.game.Offer;
import dev.escrow.examples.game.Player;
import dev.escrow.examples.game.Post;
import dev.escrow.examples.game.Replies;
import dev.escrow.examples.game.Sales;
import dev.escrow.examples.game.Swaps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Makes random trades of one route, and reports each. One thread. */
final class Trader {
  /** A trade that can be run, and run again under its id. */
  private record Deal(
      String id, List<Transfer> transfers, Supplier<CompletableFuture<Outcome>> run) {}

  /** A player, and what she was last seen to own. */
  private record Party(Participant<Player> handle, Goods goods) {
    String key() {
      return handle.key();
    }
  }

  private final Game game;
  private final Lobby lobby;
  private final Route route;
  private final Random random = new Random();

  Trader(Game game, Lobby lobby, Route route) {
    this.route = route;
    this.game = game;
    this.lobby = lobby;
  }

  /** Blocks for one trade, which it sometimes sends twice at once, as a double click does. */
  void trade() {
    List<Party> here = parties();
    if (here.size() < 2) {
      Pause.of(Duration.ofMillis(50));
      return;
    }
    String request = UUID.randomUUID().toString();
    Deal deal =
        switch (route == Route.REMOTE ? random.nextInt(4, 10) : random.nextInt(10)) {
          case 0 -> deposit(request, here.get(0));
          case 1 -> withdrawal(request, here.get(0));
          case 2, 3 -> mail(request, here.get(0));
          case 4, 5 -> swap(request, here.subList(0, Math.min(3, here.size())));
          default -> sale(request, here.get(0), here.get(1));
        };
    CompletableFuture<Void> first = click(deal);
    if (random.nextInt(10) == 0) {
      click(deal).join();
    }
    first.join();
  }

  /** The players for the next trade, in a random order. A remote trade has only the first here. */
  private List<Party> parties() {
    List<Party> local = new ArrayList<>();
    lobby.online().forEach(session -> local.add(new Party(session, session.get().goods())));
    Collections.shuffle(local, random);
    if (route == Route.LOCAL || (route == Route.REMOTE && local.isEmpty())) {
      return local;
    }
    List<Party> parties = new ArrayList<>(local.stream().limit(1).toList());
    List<String> others = new ArrayList<>(Worker.WORLD.players());
    local.forEach(party -> others.remove(party.key()));
    Collections.shuffle(others, random);
    for (String name : others.subList(0, Math.min(others.size(), 2 - parties.size()))) {
      game.players()
          .view(name)
          .exceptionally(unread -> Optional.empty())
          .join()
          .filter(view -> route == Route.STATELESS || view.holder().isPresent())
          .ifPresent(
              view -> parties.add(new Party(game.players().existing(name), view.value().goods())));
    }
    return parties;
  }

  private CompletableFuture<Void> click(Deal deal) {
    new Report(Kind.BEGUN, deal.id, deal.transfers, route).send();
    return Replies.tell(deal.run.get(), reply -> {})
        .thenAccept(outcome -> new Report(kindOf(outcome), deal.id).send());
  }

  private static Kind kindOf(Outcome outcome) {
    if (outcome instanceof Outcome.Committed) {
      return Kind.COMMITTED;
    }
    return outcome.applied() ? Kind.DUPLICATE : Kind.ABORTED;
  }

  private Deal sale(String id, Party seller, Party buyer) {
    String item = someOf(seller.goods).items().stream().findAny().orElse("sword-0");
    Offer offer = new Offer(id, seller.key(), item, 1 + random.nextInt(100), "");
    return new Deal(
        id,
        List.of(
            new Transfer(seller.key(), buyer.key(), Goods.of(0, item)),
            new Transfer(buyer.key(), seller.key(), Goods.of(offer.price()))),
        () -> Sales.accept(game, offer, seller.handle, buyer.handle));
  }

  private Deal swap(String id, List<Party> ring) {
    List<Swaps.Stake> stakes = new ArrayList<>();
    List<Transfer> transfers = new ArrayList<>();
    for (int i = 0; i < ring.size(); i++) {
      Goods goods = someOf(ring.get(i).goods);
      stakes.add(new Swaps.Stake(ring.get(i).handle, goods));
      transfers.add(new Transfer(ring.get(i).key(), ring.get((i + 1) % ring.size()).key(), goods));
    }
    return new Deal(id, transfers, () -> Swaps.passAround(game, id, stakes));
  }

  private Deal deposit(String request, Party member) {
    Goods goods = someOf(member.goods);
    return new Deal(
        GuildBank.idOf(member.key(), request),
        List.of(new Transfer(member.key(), World.GUILD, goods)),
        () -> new GuildBank(game, World.GUILD).deposit(request, member.handle, goods));
  }

  private Deal withdrawal(String request, Party member) {
    Optional<ProfileView<Goods>> vault =
        game.guilds().view(World.GUILD).exceptionally(unread -> Optional.empty()).join();
    Goods goods = someOf(vault.map(ProfileView::value).orElse(Goods.NONE));
    return new Deal(
        GuildBank.idOf(member.key(), request),
        List.of(new Transfer(World.GUILD, member.key(), goods)),
        () -> new GuildBank(game, World.GUILD).withdraw(request, member.handle, goods));
  }

  private Deal mail(String request, Party sender) {
    List<String> everyone = Worker.WORLD.players();
    String recipient = everyone.get(random.nextInt(everyone.size()));
    Goods goods = someOf(sender.goods);
    return new Deal(
        Post.idOf(sender.key(), request),
        List.of(new Transfer(sender.key(), recipient, goods)),
        () -> Post.send(game, request, sender.handle, recipient, goods, ""));
  }

  /** A few coins, which may be more than there are, and one of the items if there is any. */
  private Goods someOf(Goods held) {
    List<String> items = held.items();
    long coins = random.nextLong(1, 50);
    return items.isEmpty()
        ? Goods.of(coins)
        : Goods.of(coins, items.get(random.nextInt(items.size())));
  }
}
