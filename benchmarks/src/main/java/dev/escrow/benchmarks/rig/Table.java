package dev.escrow.benchmarks.rig;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints a Markdown table, a row at a time. One thread. */
public final class Table {
  private Table() {}

  public static Table start(String title, String... columns) {
    System.out.printf("%n### %s%n%n", title);
    Table table = new Table();
    table.row((Object[]) columns);
    System.out.println("|---".repeat(columns.length) + "|");
    return table;
  }

  /** Numbers are rounded to three digits, or to a whole number if they have more. */
  public void row(Object... cells) {
    System.out.println(
        Stream.of(cells).map(Table::text).collect(Collectors.joining(" | ", "| ", " |")));
  }

  /** A paragraph under the table. */
  public void note(String text) {
    System.out.printf("%n%s%n", text);
  }

  public static String text(Object cell) {
    if (!(cell instanceof Number number)) {
      return cell.toString();
    }
    double value = number.doubleValue();
    return Math.abs(value) >= 100
        ? String.format(Locale.ROOT, "%,.0f", value)
        : new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString();
  }

  /** A size in the nearest unit. */
  public static String size(int kilobytes) {
    return kilobytes < 1000 ? kilobytes + " KB" : Math.round(kilobytes / 1024f) + " MB";
  }
}
