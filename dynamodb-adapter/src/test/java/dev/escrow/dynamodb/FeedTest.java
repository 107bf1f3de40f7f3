package dev.escrow.dynamodb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.luben.zstd.ZstdCompressCtx;
import dev.escrow.Change;
import dev.escrow.admin.LedgerEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * The file holds every record that moto's stream gave for one short game: a trade, its replay, a
 * ruling and then a commit on one record, a receipt, mail and its claim, an erasure, an entry that
 * an import copied, and a deleted record.
 */
class FeedTest {
  private static JsonNode records() throws IOException {
    return new ObjectMapper()
        .readTree(FeedTest.class.getResource("/stream-records.json").openStream())
        .get("Records");
  }

  private static List<LedgerEntry> entries() throws IOException {
    List<LedgerEntry> entries = new ArrayList<>();
    records().forEach(record -> DynamoDbFeed.entryOf(record).ifPresent(entries::add));
    return entries;
  }

  @Test
  void eachCommitComesOnceWhateverElseIsWrittenToItsRecord() throws IOException {
    assertThat(entries())
        .map(
            it ->
                it.kind()
                    + (it.kind() == LedgerEntry.Kind.MAIL_CLAIMED
                            || it.kind() == LedgerEntry.Kind.IMPORT
                        ? ""
                        : " " + it.id().orElseThrow()))
        .containsExactly(
            "TRANSACTION sale",
            "TRANSACTION second-try",
            "RECEIPT order",
            "MAIL_SENT gift",
            "MAIL_CLAIMED",
            "IMPORT");
  }

  @Test
  void anEntryHoldsWhatMoved() throws IOException {
    assertThat(entries().get(0).parties().get(1).changes().list())
        .map(it -> it.kind() + " " + it.path() + " " + it.after().orElseThrow())
        .containsExactly("REPLACED /coins 70", "JOINED /items/0 \"sword\"");
  }

  @Test
  void packedChangesAreRead() throws IOException {
    JsonNode records = records();
    JsonNode sale =
        records.findParents("NewImage").stream()
            .map(it -> it.at("/NewImage/entry/M"))
            .filter(it -> it.has("members"))
            .findFirst()
            .orElseThrow();
    try (ZstdCompressCtx zstd = new ZstdCompressCtx().setChecksum(true)) {
      byte[] frame = zstd.compress("[]\0[[\"=\",\"/packed\",1,2]]".getBytes(UTF_8));
      ((ObjectNode) sale).putObject("packed").put("B", Base64.getEncoder().encodeToString(frame));
    }
    List<LedgerEntry> entries = new ArrayList<>();
    records.forEach(record -> DynamoDbFeed.entryOf(record).ifPresent(entries::add));

    assertThat(entries.get(0).parties().get(1).changes().list())
        .map(Change::path)
        .containsExactly("/packed");
  }

  @Test
  void aStreamWithoutBothImagesIsRefused() throws IOException {
    for (String image : List.of("OldImage", "NewImage")) {
      JsonNode records = records();
      records.forEach(record -> ((ObjectNode) record.get("dynamodb")).remove(image));

      assertThatIllegalArgumentException()
          .isThrownBy(() -> records.forEach(DynamoDbFeed::entryOf))
          .withMessageContaining("NEW_AND_OLD_IMAGES");
    }
  }

  @Test
  void aWholeEventIsNoRecord() throws IOException {
    JsonNode records = records();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> DynamoDbFeed.entryOf(records))
        .withMessageContaining("not a record");
  }
}
