module game {
  requires dev.escrow.dynamodb;

  opens dev.escrow.examples.manual to
      dev.escrow,
      com.fasterxml.jackson.databind;
}
