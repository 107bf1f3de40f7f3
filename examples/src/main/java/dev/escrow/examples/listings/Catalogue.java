package dev.escrow.examples.listings;

import java.util.List;
import software.amazon.awssdk.enhanced.dynamodb.AttributeConverterProvider;
import software.amazon.awssdk.enhanced.dynamodb.AttributeValueType;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbEnhancedClient;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbIndex;
import software.amazon.awssdk.enhanced.dynamodb.Key;
import software.amazon.awssdk.enhanced.dynamodb.TableMetadata;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.enhanced.dynamodb.document.EnhancedDocument;
import software.amazon.awssdk.enhanced.dynamodb.model.QueryConditional;

/**
 * Browses listings through a global secondary index on {@code category} and {@code price}, which
 * also projects {@code listing} and {@code item}. The index lags, so it may show a listing that has
 * just sold, and buying that one then aborts. Thread-safe; its calls block.
 */
public final class Catalogue {
  /** The name of the index. */
  public static final String INDEX = "listings-by-price";

  private static final int PAGE_SIZE = 50;

  /** One line of the catalogue. */
  public record Row(String listing, String item, long price) {}

  private final DynamoDbIndex<EnhancedDocument> index;

  /** The catalogue of the table that Escrow uses. It only reads. */
  public Catalogue(DynamoDbEnhancedClient client, String table) {
    TableSchema<EnhancedDocument> schema =
        TableSchema.documentSchemaBuilder()
            .addIndexPartitionKey(TableMetadata.primaryIndexName(), "pk", AttributeValueType.S)
            .addIndexPartitionKey(INDEX, "category", AttributeValueType.S)
            .addIndexSortKey(INDEX, "price", AttributeValueType.N)
            .attributeConverterProviders(AttributeConverterProvider.defaultProvider())
            .build();
    this.index = client.table(table, schema).index(INDEX);
  }

  /** The fifty cheapest listings of a category that cost at most this much, cheapest first. */
  public List<Row> cheapest(Listing.Category category, long highestPrice) {
    QueryConditional affordable =
        QueryConditional.sortLessThanOrEqualTo(
            Key.builder().partitionValue(category.name()).sortValue(highestPrice).build());
    return index.query(query -> query.queryConditional(affordable).limit(PAGE_SIZE)).stream()
        .limit(1)
        .flatMap(page -> page.items().stream())
        .map(Catalogue::rowOf)
        .toList();
  }

  private static Row rowOf(EnhancedDocument head) {
    return new Row(
        head.getString("listing"), head.getString("item"), head.getNumber("price").longValue());
  }
}
