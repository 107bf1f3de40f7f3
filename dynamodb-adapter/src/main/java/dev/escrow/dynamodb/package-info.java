/**
 * Keeps Escrow's records in one DynamoDB table. Start with {@link
 * dev.escrow.dynamodb.DynamoDbStorage}.
 *
 * <p>Every read is strongly consistent and every write conditional. Expressions are constants:
 * users' text only ever travels as a value. Futures complete on the SDK's threads, or, with the
 * synchronous client, on the adapter's.
 */
@NullMarked
package dev.escrow.dynamodb;

import org.jspecify.annotations.NullMarked;
