import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * What the servers have reported: how often each thing happened, and each transaction's outcome.
 */
final class Tally {
  private final Map<String, Integer> counts = new TreeMap<>();
  private final Map<String, Boolean> committed = new HashMap<>();

  synchronized void answered(String release, String id, String command, String answer) {
    String verb = command.split(" ")[0];
    count(release + " " + verb + " " + (answer.startsWith("coins=") ? "ok" : answer));
    boolean known = answer.equals("Committed") || answer.startsWith("Aborted");
    if (known && (verb.equals("trade") || verb.equals("mail"))) {
      committed.put(id, answer.equals("Committed"));
    }
  }

  synchronized void count(String event) {
    counts.merge(event, 1, Integer::sum);
  }

  synchronized int of(String event) {
    return counts.getOrDefault(event, 0);
  }

  synchronized Map<String, Boolean> committed() {
    return Map.copyOf(committed);
  }

  @Override
  public synchronized String toString() {
    return counts.toString();
  }
}
