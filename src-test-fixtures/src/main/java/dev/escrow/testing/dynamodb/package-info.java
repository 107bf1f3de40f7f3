/**
 * DynamoDB servers on this machine, for tests, demos and benchmarks. Start with {@link
 * dev.escrow.testing.dynamodb.LocalDynamoDb}. Nothing here needs the AWS SDK.
 */
@NullMarked
package dev.escrow.testing.dynamodb;

import org.jspecify.annotations.NullMarked;
