package dev.escrow.dynamodb;

class FailuresOnApacheIT extends FailuresIT {
  @Override
  Transport transport() {
    return Transport.APACHE;
  }
}
