package dev.escrow.breaks;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;
import static org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder.request;

import dev.escrow.simulation.SeedRunner;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.LongFunction;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** Tries to catch one break. A failure counts only if the same seed or test passes without it. */
record Trial(Break broken, long seeds) {
  record Verdict(boolean caught, String evidence) {}

  Verdict run(Path emptyFolder) throws IOException, ReflectiveOperationException {
    try (BrokenCore core = BrokenCore.compile(broken, emptyFolder)) {
      return broken.test() == null ? simulate(core) : runTest(core);
    }
  }

  private Verdict simulate(BrokenCore core) throws ReflectiveOperationException {
    @SuppressWarnings("unchecked") // It is the other loader's SeedRunner.
    LongFunction<Optional<String>> simulation =
        (LongFunction<Optional<String>>)
            core.loadClass(SeedRunner.class.getName()).getConstructor().newInstance();
    for (long seed = 1; seed <= seeds; seed++) {
      Optional<String> failure = simulation.apply(seed);
      if (failure.isPresent() && new SeedRunner().apply(seed).isEmpty()) {
        return new Verdict(true, "seed " + seed + ", " + failure.get());
      }
    }
    return new Verdict(false, "none of " + seeds + " seeds fails because of it");
  }

  private Verdict runTest(BrokenCore core) throws ClassNotFoundException {
    if (fails(broken.testMethod(core.getParent()))) {
      return new Verdict(false, broken.test() + " fails without it too");
    }
    boolean caught = fails(broken.testMethod(core));
    return new Verdict(caught, broken.test() + (caught ? " fails" : " passes"));
  }

  private static boolean fails(Method test) {
    SummaryGeneratingListener results = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            request().selectors(selectMethod(test.getDeclaringClass(), test)).build(), results);
    return results.getSummary().getTotalFailureCount() > 0;
  }
}
