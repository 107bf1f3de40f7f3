package dev.escrow.dynamodb;

import dev.escrow.storage.Storage;
import dev.escrow.testing.contract.StorageContract;

class DynamoDbContractOnUrlConnectionIT extends StorageContract {
  private static final Transport.Client CLIENT =
      Transport.URL_CONNECTION.connect(Server.LOCAL.endpoint(), defaults -> {});

  @Override
  protected Storage newStorage() {
    DynamoDbStorage storage = CLIENT.storage(Server.unusedName());
    storage.createTable().join();
    return storage;
  }
}
