/** Escrow's storage on one DynamoDB table: {@link dev.escrow.dynamodb.DynamoDbStorage}. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
module dev.escrow.dynamodb {
  requires transitive dev.escrow;
  requires transitive software.amazon.awssdk.services.dynamodb;
  requires transitive com.fasterxml.jackson.databind;
  requires org.slf4j;
  requires software.amazon.awssdk.awscore;
  requires software.amazon.awssdk.core;
  requires software.amazon.awssdk.enhanced.dynamodb;

  exports dev.escrow.dynamodb;
}
