package dev.escrow.dynamodb;

import static dev.escrow.storage.StorageException.Kind.FATAL;
import static dev.escrow.storage.StorageException.Kind.REFUSED;
import static dev.escrow.storage.StorageException.Kind.RETRY;
import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromBool;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromM;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.escrow.Metrics;
import dev.escrow.dynamodb.Proxy.Reply;
import dev.escrow.dynamodb.Proxy.Request;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

class RequestsIT extends ProxiedTest {
  @Test
  void rulingsAndCommitsTakeOneUpdateEachWinOrLose() {
    var proposals =
        List.of(ruling("x"), ruling("x"), commit("a"), commit("a"), commit("b"), ruling("a"));

    proposals.forEach(proposal -> storage.decide(proposal).join());

    assertThat(proxy.actions()).hasSameSizeAs(proposals).containsOnly("UpdateItem");
    assertThat(proxy.requests()).allMatch(request -> request.body().has("ConditionExpression"));
  }

  @Test
  void aCommitThatWasRuledOutTakesASecondUpdate() {
    storage.decide(ruling("a")).join();
    proxy.answer(Request::forward);

    assertThat(storage.decide(commit("a")).join().fields()).doesNotContainKey(Proposal.WINNER);
    assertThat(proxy.actions()).containsExactly("UpdateItem", "UpdateItem");
  }

  @Test
  void aRecordPrunedBetweenTheTwoUpdatesAsksForARetry() {
    Item record = storage.decide(ruling("a")).join();
    proxy.answer(
        request -> {
          if (proxy.actions().size() == 2) {
            DynamoDbStorage.create(Server.CLIENT, table).delete(KEY, record.version()).join();
          }
          return request.forward();
        });

    assertFails(storage.decide(commit("a")), RETRY, "changed");
    assertThat(storage.read(KEY).join()).isEmpty();
  }

  @Test
  void usersTextNeverEntersAnExpression() {
    Key key = new Key("secret", "secret");
    storage.write(new Item(key, ITEM.version(), ITEM.fields()), Condition.ABSENT).join();
    storage.list("secret", "secret").join();
    storage.scan("secret", "secret", null).join();
    storage.decide(new Proposal(key, "secret", new Value.Text("secret"), 1, 1, 1)).join();
    storage.delete(key, ITEM.version()).join();

    assertThat(proxy.requests())
        .flatMap(request -> request.body().properties())
        .filteredOn(field -> ((Map.Entry<?, ?>) field).getKey().toString().endsWith("Expression"))
        .hasSize(6)
        .noneMatch(field -> field.toString().contains("secret"));
  }

  @Test
  void whatBreaksALimitIsRefusedWithoutBeingSent() {
    Value large = new Value.Text("é".repeat(200_000));

    assertFails(write(KEY, Map.of("x", large)), REFUSED, "400054 bytes", "400000");
    assertFails(storage.decide(new Proposal(KEY, "a", large, 1, 1, 1)), REFUSED, "400000");
    assertFails(write(KEY, Map.of("seq", new Value.Whole(1))), REFUSED, "reserved");
    assertFails(storage.read(new Key("é".repeat(1025), "s")), REFUSED, "2050 bytes", "2048");
    assertFails(write(new Key("p", "é".repeat(513)), Map.of()), REFUSED, "1026 bytes", "1024");
    assertFails(storage.delete(new Key("p", ""), ITEM.version()), REFUSED, "empty");
    assertFails(storage.list("half \ud83d", ""), REFUSED, "Unicode");
    assertFails(storage.scan("", "", "not a cursor"), REFUSED, "cursor");
    assertThat(proxy.actions()).isEmpty();
  }

  Stream<Map<String, AttributeValue>> foreignItems() {
    AttributeValue one = fromN("1");
    return Stream.of(
        Map.of("name", fromS("secret")),
        Map.of("epoch", fromS("secret"), "seq", one),
        Map.of("epoch", one, "seq", fromN("1.5")),
        Map.of("epoch", one, "seq", fromN("-5")),
        Map.of("epoch", fromN("9223372036854775808"), "seq", one),
        Map.of("epoch", one, "seq", one, "x", fromM(Map.of("secret", fromBool(true)))),
        Map.of("epoch", one, "seq", one, "x", fromL(List.of(fromN("0.5")))),
        Map.of("epoch", one, "seq", one, "ruledOut", fromS("secret")));
  }

  @ParameterizedTest
  @MethodSource("foreignItems")
  void aForeignOrDamagedItemFailsByName(Map<String, AttributeValue> attributes) {
    putRaw(attributes);

    for (var call : List.of(storage.read(KEY), storage.list(KEY.partition(), ""))) {
      assertFails(call, FATAL, "players#alice", "not Escrow's");
    }
    assertThat(storage.scan("", "", null).join().items())
        .singleElement()
        .matches(it -> it.key().equals(KEY) && !it.fields().containsKey(Proposal.FORMAT));
  }

  @Test
  void anItemWithNoVersionIsReplacedAtTheVersionThatAScanShows() {
    putRaw(Map.of("name", fromS("secret")));
    var asScanned = Condition.exactly(storage.scan("", "", null).join().items().get(0).version());
    Item mended = new Item(KEY, new Version(1, 0), Map.of());

    assertThat(storage.write(mended, asScanned).join()).isTrue();
    assertThat(storage.write(mended, asScanned).join()).isFalse();
  }

  @Test
  void aLimitedScanStopsEarlyAndTellsTheCostOfWhatItPassedOver() {
    for (int n = 0; n < 5; n++) {
      write(new Key("p" + n, "s"), Map.of("text", new Value.Text("x".repeat(8000)))).join();
    }

    var page = storage.scan("", "other", null, 3).join();

    assertThat(page.items()).isEmpty();
    assertThat(page.next()).isNotNull();
    assertThat(page.readUnits()).isBetween(3.0, 7.0);
  }

  @Test
  void aProposalLeavesAForeignItemAsItIs() {
    var foreign = putRaw(Map.of("name", fromS("secret")));

    assertFails(storage.decide(commit("a")), FATAL, "not Escrow's");
    assertFails(storage.decide(ruling("a")), FATAL, "not Escrow's");
    assertThat(client.scan(scan -> scan.tableName(table)).join().items()).containsExactly(foreign);
  }

  @Test
  void aRecordWithAnEntryButNoWinnerCannotBeWon() {
    write(KEY, Map.of(Proposal.ENTRY, new Value.Text("secret"))).join();

    assertFails(storage.decide(commit("a")), FATAL, "no winner");
  }

  @Test
  void theBillIsReportedToAListenerEvenIfItThrows() {
    List<String> bill = new CopyOnWriteArrayList<>();
    Metrics metrics =
        new Metrics() {
          @Override
          public void capacityUsed(double readUnits, double writeUnits) {
            bill.add(readUnits + " read, " + writeUnits + " write");
            throw new IllegalStateException("a broken listener");
          }
        };
    List<String> billed = new CopyOnWriteArrayList<>();
    proxy.answer(
        request -> {
          Reply reply = request.forward();
          double units = reply.json().requiredAt("/ConsumedCapacity/CapacityUnits").asDouble();
          boolean read = List.of("GetItem", "Query", "Scan").contains(request.action());
          billed.add((read ? units : 0) + " read, " + (read ? 0 : units) + " write");
          return reply;
        });
    storage = DynamoDbStorage.builder(client, table).metrics(metrics).build();

    assertThat(write(KEY, Map.of("x", new Value.Bytes(new byte[5000]))).join()).isTrue();
    assertThat(storage.read(KEY).join()).isPresent();
    assertThat(storage.delete(KEY, ITEM.version()).join()).isTrue();
    storage.decide(commit("a")).join();
    storage.list(KEY.partition(), "").join();
    storage.scan("", "", null).join();

    assertThat(bill).hasSize(6).isEqualTo(billed);
  }

  private CompletableFuture<Boolean> write(Key key, Map<String, Value> fields) {
    return storage.write(new Item(key, ITEM.version(), fields), Condition.ABSENT);
  }

  private Map<String, AttributeValue> putRaw(Map<String, AttributeValue> attributes) {
    Map<String, AttributeValue> item = new HashMap<>(attributes);
    item.putAll(Attributes.of(KEY));
    client.putItem(put -> put.tableName(table).item(item)).join();
    return item;
  }
}
