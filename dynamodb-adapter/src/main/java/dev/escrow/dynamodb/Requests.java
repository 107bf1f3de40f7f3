package dev.escrow.dynamodb;

import static dev.escrow.dynamodb.Attributes.number;
import static dev.escrow.dynamodb.Attributes.text;

import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

/**
 * Builds the requests of one storage call. Each throws {@link Unfit} if it would break a limit.
 *
 * @param capacity null unless somebody listens, which keeps requests and responses small
 */
record Requests(
    String table,
    @Nullable ReturnConsumedCapacity capacity,
    AwsRequestOverrideConfiguration options) {
  /** What every proposal does, win or lose. An update creates the record if there is none. */
  private static final String TOUCH =
      "ADD seq :one%s SET touched = :time, epoch = if_not_exists(epoch, :epoch),"
          + " #format = if_not_exists(#format, :format)%s";

  private static final String COMMIT =
      TOUCH.formatted(
          "", ", winner = if_not_exists(winner, :attempt), entry = if_not_exists(entry, :entry)");
  private static final String RULE_OUT = TOUCH.formatted(", ruledOut :attempts", "");
  private static final String LOSE = TOUCH.formatted("", "");

  /** An update must not turn somebody else's item into a journal record. */
  private static final String VERSIONED = "attribute_exists(epoch) AND attribute_exists(seq)";

  private static final String OURS = "(attribute_not_exists(pk) OR " + VERSIONED + ")";

  /**
   * The record is new, decided, or still open to this attempt. The two if_not_exists of a commit
   * must both set, or both keep: a loser's entry never fills the place of one that was erased.
   */
  private static final String COMMIT_IF =
      String.join(
          " OR ",
          "attribute_not_exists(pk)",
          VERSIONED + " AND attribute_exists(winner) AND attribute_exists(entry)",
          VERSIONED
              + " AND attribute_not_exists(winner) AND attribute_not_exists(entry)"
              + " AND NOT contains(ruledOut, :attempt)");

  private static final String LOSE_IF =
      OURS + " AND (attribute_exists(winner) OR contains(ruledOut, :attempt))";

  /** A scan shows an item that has no version at epoch 0, so that an operator can replace it. */
  private static final String OR_UNVERSIONED =
      " OR attribute_exists(pk) AND NOT (epoch >= :epoch AND seq >= :epoch)";

  private static final Map<String, String> RESERVED_WORDS = Map.of("#format", Proposal.FORMAT);
  private static final AttributeValue ONE = number(1);

  GetItemRequest read(Key key) {
    return GetItemRequest.builder()
        .tableName(table)
        .key(Attributes.of(key))
        .consistentRead(true)
        .returnConsumedCapacity(capacity)
        .overrideConfiguration(options)
        .build();
  }

  QueryRequest list(String partition, String prefix, @Nullable Map<String, AttributeValue> after) {
    Limits.checkPartition(partition);
    QueryRequest.Builder query = QueryRequest.builder();
    if (prefix.isEmpty()) {
      query
          .keyConditionExpression("pk = :pk")
          .expressionAttributeValues(Map.of(":pk", text(partition)));
    } else {
      Limits.checkSort(prefix);
      query
          .keyConditionExpression("pk = :pk AND begins_with(sk, :sk)")
          .expressionAttributeValues(Map.of(":pk", text(partition), ":sk", text(prefix)));
    }
    return query
        .tableName(table)
        .exclusiveStartKey(after)
        .consistentRead(true)
        .returnConsumedCapacity(capacity)
        .overrideConfiguration(options)
        .build();
  }

  PutItemRequest write(Item item, Condition condition) {
    PutItemRequest.Builder put = PutItemRequest.builder();
    if (condition instanceof Condition.Between range) {
      // BETWEEN would reject an empty range instead of finding it false.
      String inRange = "epoch = :epoch AND seq >= :low AND seq <= :high";
      put.conditionExpression(range.epoch() == 0 ? inRange + OR_UNVERSIONED : inRange)
          .expressionAttributeValues(
              Map.of(
                  ":epoch", number(range.epoch()),
                  ":low", number(range.lowest()),
                  ":high", number(range.highest())));
    } else {
      put.conditionExpression("attribute_not_exists(pk)");
    }
    return put.tableName(table)
        .item(Attributes.of(item))
        .returnConsumedCapacity(capacity)
        .overrideConfiguration(options)
        .build();
  }

  DeleteItemRequest delete(Key key, Version version) {
    return DeleteItemRequest.builder()
        .tableName(table)
        .key(Attributes.of(key))
        .conditionExpression("epoch = :epoch AND seq = :seq")
        .expressionAttributeValues(
            Map.of(":epoch", number(version.epoch()), ":seq", number(version.sequence())))
        .returnConsumedCapacity(capacity)
        .overrideConfiguration(options)
        .build();
  }

  /** A ruling, or a commit that wins or that loses to another winner. */
  UpdateItemRequest decide(Proposal proposal) {
    Limits.check(proposal.applyTo(null));
    Value entry = proposal.entry();
    if (entry == null) {
      AttributeValue attempts = AttributeValue.fromSs(List.of(proposal.attempt()));
      return update(proposal, RULE_OUT, OURS, Map.of(":attempts", attempts));
    }
    return update(
        proposal,
        COMMIT,
        COMMIT_IF,
        Map.of(":attempt", text(proposal.attempt()), ":entry", Attributes.of(entry)));
  }

  /** A commit that {@link #decide} turned away: it only marks the record as touched. */
  UpdateItemRequest lose(Proposal proposal) {
    return update(proposal, LOSE, LOSE_IF, Map.of(":attempt", text(proposal.attempt())));
  }

  private UpdateItemRequest update(
      Proposal proposal, String update, String condition, Map<String, AttributeValue> particular) {
    Map<String, AttributeValue> values = new HashMap<>(particular);
    values.put(":one", ONE);
    values.put(":time", number(proposal.time()));
    values.put(":epoch", number(proposal.epoch()));
    values.put(":format", number(proposal.format()));
    return UpdateItemRequest.builder()
        .tableName(table)
        .key(Attributes.of(proposal.key()))
        .updateExpression(update)
        .conditionExpression(condition)
        .expressionAttributeNames(RESERVED_WORDS)
        .expressionAttributeValues(values)
        .returnValues(ReturnValue.ALL_NEW)
        .returnConsumedCapacity(capacity)
        .overrideConfiguration(options)
        .build();
  }

  /** Whoever gives a limit paces the scan, and so needs to know what each page cost. */
  ScanRequest scan(
      String partitionPrefix, String sortPrefix, @Nullable String cursor, @Nullable Integer limit) {
    List<String> filters = new ArrayList<>();
    Map<String, AttributeValue> values = new HashMap<>();
    if (!partitionPrefix.isEmpty()) {
      Limits.checkPartition(partitionPrefix);
      filters.add("begins_with(pk, :pk)");
      values.put(":pk", text(partitionPrefix));
    }
    if (!sortPrefix.isEmpty()) {
      Limits.checkSort(sortPrefix);
      filters.add("begins_with(sk, :sk)");
      values.put(":sk", text(sortPrefix));
    }
    ScanRequest.Builder scan = ScanRequest.builder();
    if (!filters.isEmpty()) {
      scan.filterExpression(String.join(" AND ", filters)).expressionAttributeValues(values);
    }
    if (cursor != null) {
      scan.exclusiveStartKey(Attributes.of(Cursors.toKey(cursor)));
    }
    return scan.tableName(table)
        .limit(limit)
        .consistentRead(true)
        .returnConsumedCapacity(limit == null ? capacity : ReturnConsumedCapacity.TOTAL)
        .overrideConfiguration(options)
        .build();
  }
}
