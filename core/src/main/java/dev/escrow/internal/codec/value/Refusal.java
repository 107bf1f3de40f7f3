package dev.escrow.internal.codec.value;

import dev.escrow.ProfileId;
import dev.escrow.error.CorruptDataException;
import dev.escrow.error.EscrowException;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.error.InvalidDataException;
import dev.escrow.error.TooLargeException;
import dev.escrow.internal.text.Redaction;
import dev.escrow.internal.text.Texts;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Why data was refused, and where. It gathers its path while the stack unwinds, so a check that
 * passes pays nothing for paths. It holds no value and no map key, not even in its cause.
 */
public final class Refusal extends RuntimeException {
  /** How deep objects and collections may nest. */
  public static final int MAX_DEPTH = 200;

  private static final long serialVersionUID = 1;
  private static final int STEPS_SHOWN = 16;
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\w@$-]{1,64}");

  private final transient Reporter reporter;
  private final transient Deque<String> path = new ArrayDeque<>();

  private interface Reporter {
    EscrowException of(@Nullable ProfileId profile, String problem, @Nullable Throwable cause);
  }

  private Refusal(Reporter reporter, String problem) {
    super(problem);
    this.reporter = reporter;
  }

  /** A value that cannot be stored. The problem is a predicate, such as "is null". */
  public static Refusal invalid(String problem) {
    return new Refusal(InvalidDataException::new, problem);
  }

  /** Stored data that this server cannot read without changing it. */
  public static Refusal incompatible(String problem) {
    return new Refusal(IncompatibleDataException::new, problem);
  }

  /** Stored data that no server wrote. */
  public static Refusal corrupt(String problem) {
    return new Refusal(CorruptDataException::new, problem);
  }

  /** An encoding that is over its limit. */
  public static Refusal tooLarge(String what, long size, long limit) {
    return new Refusal(
        (profile, problem, cause) -> new TooLargeException(profile, what, size, limit),
        "is too large");
  }

  /** A value that nests without end, or nearly. */
  public static Refusal tooDeep() {
    return invalid("nests more than " + MAX_DEPTH + " levels deep, or contains itself");
  }

  /** Does some work on a profile, and turns a refusal into the exception that users see. */
  public static <R> R reportedFor(@Nullable ProfileId profile, String subject, Supplier<R> work) {
    try {
      return work.get();
    } catch (Refusal refusal) {
      throw refusal.reporter.of(profile, refusal.describe(subject), refusal.getCause());
    }
  }

  /** Checks a part of a value, and adds the step that leads there to the path of a refusal. */
  public static void within(UnaryOperator<Refusal> step, Runnable check) {
    try {
      check.run();
    } catch (Refusal refusal) {
      throw step.apply(refusal);
    }
  }

  /** Keeps a failure's class and stack trace. Its message may quote the data, so that goes. */
  public Refusal because(Throwable failure) {
    initCause(Redaction.forLog(failure));
    return this;
  }

  /** Says that the trouble is within this property. */
  public Refusal inProperty(String name) {
    path.addFirst("." + (PLAIN_NAME.matcher(name).matches() ? name : Texts.quote(name)));
    return this;
  }

  /** Says that the trouble is within this element. */
  public Refusal inElement(int index) {
    path.addFirst("[" + index + "]");
    return this;
  }

  /** Says that the trouble is within an entry of a map or a set. */
  public Refusal inEntry() {
    path.addFirst("[*]");
    return this;
  }

  private String describe(String subject) {
    if (path.isEmpty()) {
      return subject + " " + getMessage();
    }
    String steps = String.join("", path.stream().limit(STEPS_SHOWN).toList());
    String shown = steps.startsWith(".") ? steps.substring(1) : steps;
    return "in %s, %s%s %s"
        .formatted(subject, shown, path.size() > STEPS_SHOWN ? "..." : "", getMessage());
  }
}
