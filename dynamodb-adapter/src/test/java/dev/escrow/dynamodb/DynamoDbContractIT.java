package dev.escrow.dynamodb;

import dev.escrow.storage.Storage;
import dev.escrow.testing.contract.StorageContract;

class DynamoDbContractIT extends StorageContract {
  @Override
  protected Storage newStorage() {
    return DynamoDbStorage.create(Server.CLIENT, Server.newTable());
  }
}
