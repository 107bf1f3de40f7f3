package dev.escrow.examples.tablecheck;

import static java.util.Objects.requireNonNull;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.escrow.storage.Storage;
import dev.escrow.testing.contract.StorageContract;
import java.util.function.Supplier;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the contract suite on the calling thread. */
final class ContractRun extends StorageContract {
  /** JUnit constructs this class, so its storage cannot be a constructor argument. */
  private static final ThreadLocal<Supplier<Storage>> STORAGES = new ThreadLocal<>();

  @Override
  protected Storage newStorage() {
    return requireNonNull(STORAGES.get()).get();
  }

  static void run(Supplier<Storage> storages, Results results) {
    STORAGES.set(storages);
    try {
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(selectClass(ContractRun.class))
                  .enableImplicitConfigurationParameters(false)
                  .build(),
              new TestExecutionListener() {
                @Override
                public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                  if (test.isTest() || result.getThrowable().isPresent()) {
                    String name = test.getDisplayName().replace("(Probe)", "");
                    results.add(name, result.getThrowable().orElse(null));
                  }
                }
              });
    } finally {
      STORAGES.remove();
    }
  }
}
