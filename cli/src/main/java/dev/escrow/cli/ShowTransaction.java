package dev.escrow.cli;

import dev.escrow.admin.LedgerEntry;
import dev.escrow.admin.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "transaction", description = "Shows the transaction that committed with an id.")
final class ShowTransaction extends Subcommand {
  @Parameters(paramLabel = "ID", description = "The game's id, or one that history shows.")
  private String id = "";

  @Option(names = "--receipt", description = "The id is a receipt's.")
  private boolean receipt;

  @Override
  Exit run() {
    Optional<LedgerEntry> found = (receipt ? admin().receipt(id) : admin().transaction(id)).join();
    if (found.isEmpty()) {
      return notFound((receipt ? "used receipt " : "committed transaction ") + Printable.quote(id));
    }
    LedgerEntry entry = found.get();
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of(Render.words(entry.kind()), Render.text(entry.id())));
    rows.add(List.of("time", Render.time(entry)));
    rows.add(List.of("memo", Render.text(entry.memo())));
    for (LedgerEntry.Party party : entry.parties()) {
      String owners = party.owners().isEmpty() ? "" : ", owned by " + Render.texts(party.owners());
      rows.add(List.of("party", Render.party(party) + owners));
    }
    List<String> lines = new ArrayList<>(Terminal.table(rows));
    entry.parties().forEach(party -> lines.addAll(RenderChanges.lines(party)));
    terminal().result(Render.json(entry), lines);
    return Exit.DONE;
  }
}
