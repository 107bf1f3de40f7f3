package dev.escrow.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Conflict;
import dev.escrow.ProfileStore;
import dev.escrow.SharedProfile;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Counts keep their places in a list, even when a trade's numbers look like a shift. */
class CountsInAListTest extends World {
  private static final String RESOURCES = "/resources/*";

  record Stock(List<Integer> resources) {}

  private final ProfileStore<Stock> stocks =
      game.escrow()
          .store("stocks", Stock.class)
          .template(stock(0, 0, 0))
          .keepHistory(RETENTION)
          .build();
  private final SharedProfile<Stock> ann = stocks.shared("ann");

  private static Stock stock(Integer... resources) {
    return new Stock(List.of(resources));
  }

  private void play(Stock result) {
    ann.updateAndSave(it -> result).join();
  }

  private void trade(Stock result) {
    assertCommits(ann.redeem("trade", it -> result));
  }

  @Test
  void anUndoMovesEachByItsDifference() {
    play(stock(10, 0, 0));
    trade(stock(0, 10, 0));
    play(stock(0, 510, 0));

    assertCommits(game.escrow().undoReceipt("trade", RESOURCES).join().orElseThrow().apply());

    assertThat(stocks.view("ann").join().orElseThrow().value()).isEqualTo(stock(10, 500, 0));
  }

  @Test
  void soDoesARestore() {
    play(stock(500, 0, 0));
    Instant then = mark();
    play(stock(10, 0, 0));
    trade(stock(0, 10, 0));

    assertThat(stocks.restore("ann", then, RESOURCES).join().value()).contains(stock(490, 10, 0));
  }

  @Test
  void aCountMayTakeTheValueThatItsNeighbourHad() {
    play(stock(500, 50));
    Instant then = mark();
    play(stock(100, 50));
    trade(stock(50, 70));

    assertThat(stocks.restore("ann", then, RESOURCES).join().value()).contains(stock(450, 70));
  }

  record Grid(List<List<Integer>> tabs) {
    Grid(int first, int second) {
      this(List.of(List.of(first, 0), List.of(second, 0)));
    }
  }

  @Test
  void rowsOfQuantitiesThatWereRecordedAsAShiftAreAConflict() {
    SharedProfile<Grid> bank =
        game.escrow().store("grids", Grid.class).template(new Grid(10, 0)).build().shared("bank");
    bank.updateAndSave(it -> it).join();
    assertCommits(bank.redeem("move", it -> new Grid(0, 10)));

    assertThat(
            kinds(game.escrow().undoReceipt("move", "/tabs/*/*").join().orElseThrow().conflicts()))
        .containsOnly(Conflict.Kind.DIFFERENT);
  }

  @Test
  void whatWasRecordedAsAShiftIsAConflictForQuantitiesAndIsUndoneForIds() {
    play(stock(5, 7, 9));
    trade(stock(7, 9, 12));

    assertThat(
            kinds(game.escrow().undoReceipt("trade", RESOURCES).join().orElseThrow().conflicts()))
        .containsOnly(Conflict.Kind.DIFFERENT);
    assertCommits(game.escrow().undoReceipt("trade").join().orElseThrow().apply());
    assertThat(stocks.view("ann").join().orElseThrow().value()).isEqualTo(stock(5, 7, 9));
  }
}
