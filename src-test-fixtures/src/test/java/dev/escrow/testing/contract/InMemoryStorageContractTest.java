package dev.escrow.testing.contract;

import dev.escrow.storage.InMemoryStorage;
import dev.escrow.storage.Storage;

class InMemoryStorageContractTest extends StorageContract {
  @Override
  protected Storage newStorage() {
    return new InMemoryStorage();
  }
}
