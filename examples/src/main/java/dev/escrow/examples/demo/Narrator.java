package dev.escrow.examples.demo;

import dev.escrow.Outcome;
import dev.escrow.examples.audit.Auditor;
import dev.escrow.examples.audit.Census;
import dev.escrow.examples.audit.World;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.Replies;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Prints the story, with inventories read from storage, and notes whatever goes against it. */
final class Narrator {
  private final PrintWriter out;
  private final Auditor auditor;
  private final List<String> problems = new ArrayList<>();
  private int scenes;

  Narrator(PrintWriter out, Auditor auditor) {
    this.out = out;
    this.auditor = auditor;
  }

  /** Plays a scene, then shows these players' goods, or the guild's, before and after it. */
  void scene(String title, List<String> shown, Runnable action) {
    out.printf("%n%d. %s%n", ++scenes, title);
    Census before = auditor.census();
    action.run();
    Census after = auditor.census();
    for (String name : shown) {
      String was = holdings(before, name);
      String is = holdings(after, name);
      out.printf("     %-6s %-36s %s%n", name, was, is.equals(was) ? "   (unchanged)" : "-> " + is);
    }
  }

  void say(String line) {
    out.println("   " + line);
  }

  /** Waits for a trade, and prints its outcome and what the player is told. */
  void expect(String expected, String what, CompletableFuture<Outcome> trade) {
    List<String> replies = new CopyOnWriteArrayList<>();
    Outcome outcome = Replies.tell(trade, replies::add).join();
    String name =
        outcome instanceof Outcome.Aborted aborted
            ? "Aborted(" + aborted.reason() + ")"
            : outcome.getClass().getSimpleName();
    say(what + ": " + name + ", \"" + String.join(" ", replies) + "\"");
    check(name.equals(expected), "the outcome was " + name + ", not " + expected);
  }

  void check(boolean holds, String otherwise) {
    if (!holds) {
      problems.add("in scene " + scenes + ", " + otherwise);
    }
  }

  /** Prints the audit, and says whether it and every scene passed. */
  boolean audit(Goods issued) {
    Census census = auditor.census();
    out.printf("%nAudit, read from storage%n");
    Stream.concat(census.players().keySet().stream(), Stream.of(World.GUILD))
        .forEach(name -> out.printf("     %-6s %s%n", name, holdings(census, name)));
    say("Issued: " + issued.coins() + " coins and " + issued.items().size() + " items.");
    say(
        "Found:  "
            + census.total().coins()
            + " coins and "
            + census.total().items().size()
            + " items.");
    problems.addAll(census.differencesFrom(issued));
    problems.forEach(problem -> say("Wrong: " + problem + "."));
    out.println(
        problems.isEmpty() ? "Audit passed: nothing duplicated, nothing lost." : "Audit FAILED.");
    return problems.isEmpty();
  }

  private static String holdings(Census census, String name) {
    if (name.equals(World.GUILD)) {
      return census.guild().inWords();
    }
    Census.Account account = census.of(name);
    String held = account.player().goods().inWords();
    return account.inbox().equals(Goods.NONE)
        ? held
        : held + " (inbox: " + account.inbox().inWords() + ")";
  }
}
