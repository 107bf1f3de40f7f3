package dev.escrow.benchmarks.sections;

import dev.escrow.benchmarks.rig.Table;
import dev.escrow.benchmarks.rivals.Peer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A table of bills with a column for Escrow, one for each row's best peer, and one for every peer.
 */
final class Comparison {
  private final List<? extends Peer> peers;
  private final Table table;

  /** The labels head the columns that come before Escrow's. */
  Comparison(String title, List<String> labels, List<? extends Peer> peers) {
    this.peers = peers;
    List<String> columns = new ArrayList<>(labels);
    columns.addAll(List.of("**Escrow**", "best peer"));
    peers.forEach(peer -> columns.add(peer.name()));
    table = Table.start(title, columns.toArray(String[]::new));
  }

  /** A peer's bill is empty if it cannot do the job. */
  void row(List<?> labels, double escrow, Function<Peer, Optional<Double>> bill) {
    List<Optional<Double>> bills = peers.stream().map(bill).toList();
    List<Object> cells = new ArrayList<>(labels);
    cells.add("**" + Table.text(escrow) + "**");
    cells.add(cell(bills.stream().flatMap(Optional::stream).min(Double::compare)));
    bills.forEach(each -> cells.add(cell(each)));
    table.row(cells.toArray());
  }

  void note(String text) {
    table.note(text);
  }

  private static String cell(Optional<Double> bill) {
    return bill.map(Table::text).orElse("cannot");
  }
}
