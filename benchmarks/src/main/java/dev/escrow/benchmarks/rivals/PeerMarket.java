package dev.escrow.benchmarks.rivals;

import dev.escrow.benchmarks.data.Shape;
import dev.escrow.benchmarks.data.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Two players whom a peer stores. One thread. */
public final class PeerMarket<T> implements Market {
  private final Peer peer;
  private final Shape<T> shape;
  private final List<T> players;
  private final Random random = new Random(0);
  private int seller;
  private int saves;

  PeerMarket(Peer peer, Shape<T> shape, List<T> players) {
    this.peer = peer;
    this.shape = shape;
    this.players = new ArrayList<>(players);
  }

  @Override
  public void trade() {
    int buyer = 1 - seller;
    Shape.Pair<T> after = shape.trade(players.get(seller), players.get(buyer), random);
    players.set(seller, after.seller());
    players.set(buyer, after.buyer());
    peer.trade(shape.contents(players.get(0)), shape.contents(players.get(1)));
    seller = buyer;
  }

  /** The first player plays, and is saved. */
  public void save(Workload workload) {
    players.set(0, workload.play(shape, players.get(0), saves++, random));
    peer.save(shape.contents(players.get(0)));
  }
}
