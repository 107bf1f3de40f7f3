package dev.escrow.testing.contract;

import dev.escrow.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * JUnit tests of everything that core needs from a {@link Storage}. Extend this class, and supply
 * yours. The tests call it from up to eight threads, and expect a healthy database: a call that
 * fails, or takes over a minute, fails its test.
 */
public abstract class StorageContract
    implements ItemContract, ListingContract, DecisionContract, ConcurrencyContract {
  private final List<Storage> opened = new ArrayList<>();

  @RegisterExtension
  final ParameterResolver probes =
      new ParameterResolver() {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
          return parameter.getParameter().getType() == Probe.class;
        }

        @Override
        public Probe resolveParameter(ParameterContext parameter, ExtensionContext context) {
          Storage storage = newStorage();
          opened.add(storage);
          return new Probe(storage);
        }
      };

  protected StorageContract() {}

  /**
   * Returns an empty storage that is ready for use. It is called once for each test, and closed
   * afterwards if it is {@link AutoCloseable}.
   */
  protected abstract Storage newStorage();

  @AfterEach
  final void closeStorage() throws Exception {
    while (!opened.isEmpty()) {
      if (opened.remove(0) instanceof AutoCloseable closeable) {
        closeable.close();
      }
    }
  }
}
