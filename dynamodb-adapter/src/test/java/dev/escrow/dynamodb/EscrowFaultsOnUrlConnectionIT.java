package dev.escrow.dynamodb;

class EscrowFaultsOnUrlConnectionIT extends EscrowFaultsIT {
  @Override
  Transport transport() {
    return Transport.URL_CONNECTION;
  }
}
