package dev.escrow.examples.jdbc;

import dev.escrow.storage.Storage;
import dev.escrow.testing.contract.StorageContract;

class JdbcStorageContractTest extends StorageContract {
  @Override
  protected Storage newStorage() {
    return JdbcStorage.open(TestDatabase.emptyOne());
  }
}
