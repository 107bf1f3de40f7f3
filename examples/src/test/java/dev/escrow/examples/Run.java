package dev.escrow.examples;

import java.io.PrintWriter;
import java.io.StringWriter;

/** One run of a command of the examples, in this process. */
public record Run(int exit, String output) {
  public static Run of(String... args) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    int exit = Main.commandLine().setOut(out).setErr(out).execute(args);
    return new Run(exit, text.toString());
  }
}
