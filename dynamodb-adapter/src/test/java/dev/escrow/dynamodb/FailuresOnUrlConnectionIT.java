package dev.escrow.dynamodb;

class FailuresOnUrlConnectionIT extends FailuresIT {
  @Override
  Transport transport() {
    return Transport.URL_CONNECTION;
  }
}
