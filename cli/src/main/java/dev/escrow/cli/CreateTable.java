package dev.escrow.cli;

import dev.escrow.admin.Printable;
import picocli.CommandLine.Command;

@Command(name = "create-table", description = "Creates the table, on demand, unless it exists.")
final class CreateTable extends Subcommand {
  @Override
  Exit run() {
    connection().open().createTable().join();
    String table = connection().table();
    terminal().result(Render.object().put("table", table), Printable.quote(table) + " is ready");
    return Exit.DONE;
  }
}
