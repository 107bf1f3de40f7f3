package dev.escrow.dynamodb;

import com.fasterxml.jackson.databind.JsonNode;
import dev.escrow.admin.Feed;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.error.CorruptDataException;
import dev.escrow.storage.Proposal;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.OperationType;
import software.amazon.awssdk.services.dynamodb.model.Record;
import software.amazon.awssdk.services.dynamodb.model.StreamRecord;

/**
 * Turns the records of the table's stream into ledger entries. Any thread.
 *
 * <p>The stream must have {@code NEW_AND_OLD_IMAGES}. Exactly one record gives each committed
 * transaction, but a consumer may be handed a record twice, and two records in either order.
 */
public final class DynamoDbFeed {
  private DynamoDbFeed() {}

  /**
   * The transaction that the record's write committed, if it did.
   *
   * @throws IllegalArgumentException if the record lacks an image
   * @throws dev.escrow.error.EscrowException if a ledger record is damaged, or has a newer format
   */
  public static Optional<LedgerEntry> entryOf(Record record) {
    StreamRecord write = record.dynamodb();
    if (write == null || !write.hasKeys()) {
      throw new IllegalArgumentException("this is not a record of a DynamoDB stream");
    }
    try {
      if (record.eventName() == OperationType.REMOVE
          || !Feed.concerns(Attributes.toKey(write.keys()))) {
        return Optional.empty();
      }
      boolean modified = record.eventName() != OperationType.INSERT;
      if (write.newImage().isEmpty() || (modified && write.oldImage().isEmpty())) {
        throw new IllegalArgumentException("the table's stream must have NEW_AND_OLD_IMAGES");
      }
      if (!write.newImage().containsKey(Proposal.WINNER)) {
        return Optional.empty();
      }
      return Feed.committedBy(
          modified ? Attributes.toScannedItem(write.oldImage()) : null,
          Attributes.toItem(write.newImage()));
    } catch (Unfit damage) {
      throw new CorruptDataException(null, String.valueOf(damage.getMessage()));
    }
  }

  /** As {@link #entryOf(Record)}, of one of the {@code Records} in the JSON of a Lambda event. */
  public static Optional<LedgerEntry> entryOf(JsonNode record) {
    JsonNode write = record.path("dynamodb");
    StreamRecord images =
        StreamRecord.builder()
            .keys(write.has("Keys") ? attributesOf(write.get("Keys")) : null)
            .oldImage(attributesOf(write.path("OldImage")))
            .newImage(attributesOf(write.path("NewImage")))
            .build();
    return entryOf(
        Record.builder().eventName(record.path("eventName").asText()).dynamodb(images).build());
  }

  private static Map<String, AttributeValue> attributesOf(JsonNode image) {
    Map<String, AttributeValue> attributes = new HashMap<>();
    image.properties().forEach(it -> attributes.put(it.getKey(), attributeOf(it.getValue())));
    return attributes;
  }

  /** Only the types that a ledger record has are needed. */
  private static AttributeValue attributeOf(JsonNode typed) {
    if (typed.has("S")) {
      return AttributeValue.fromS(typed.get("S").asText());
    } else if (typed.has("N")) {
      return AttributeValue.fromN(typed.get("N").asText());
    } else if (typed.has("B")) {
      byte[] bytes = Base64.getDecoder().decode(typed.get("B").asText());
      return AttributeValue.fromB(SdkBytes.fromByteArrayUnsafe(bytes));
    } else if (typed.has("M")) {
      return AttributeValue.fromM(attributesOf(typed.get("M")));
    } else if (typed.has("L")) {
      return AttributeValue.fromL(elementsOf(typed.get("L"), DynamoDbFeed::attributeOf));
    } else if (typed.has("SS")) {
      return AttributeValue.fromSs(elementsOf(typed.get("SS"), JsonNode::asText));
    }
    return AttributeValue.fromNul(true);
  }

  private static <E> List<E> elementsOf(JsonNode list, Function<JsonNode, E> convert) {
    List<E> elements = new ArrayList<>();
    list.forEach(element -> elements.add(convert.apply(element)));
    return elements;
  }
}
