package dev.escrow.benchmarks.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BillerTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Biller biller = new Biller(read -> JSON.createObjectNode());

  @BeforeEach
  void createTable() throws IOException {
    send("CreateTable", "{'TableName':'t','KeySchema':[{'AttributeName':'k'}]}", true);
  }

  @Test
  void aWriteCostsAUnitForEachStartedKilobyte() throws IOException {
    assertThat(send("PutItem", put("a", 1024), true)).isEqualTo(1);
    assertThat(send("PutItem", put("b", 1025), true)).isEqualTo(2);
  }

  @Test
  void aWriteCostsTheLargerOfBeforeAndAfter() throws IOException {
    send("PutItem", put("a", 5000), true);

    assertThat(send("PutItem", put("a", 10), false)).as("rejected").isEqualTo(5);
    assertThat(send("PutItem", put("a", 2000), true)).isEqualTo(5);
    assertThat(send("DeleteItem", "{'TableName':'t','Key':{'k':{'S':'a'}}}", true)).isEqualTo(2);
  }

  @Test
  void aTransactionCostsDouble() throws IOException {
    String both =
        "{'TransactItems':[{'Put':%s},{'Put':%s}]}".formatted(put("a", 3000), put("b", 9));

    assertThat(send("TransactWriteItems", both, true)).isEqualTo(8);
  }

  @Test
  void aBatchCostsTheSumOfItsWrites() throws IOException {
    String both =
        "{'RequestItems':{'t':[{'PutRequest':%s},{'PutRequest':%s}]}}"
            .formatted(put("a", 3000), put("b", 9));

    assertThat(send("BatchWriteItem", both, true)).isEqualTo(4);
  }

  @Test
  void anOperationWithNoRuleIsNeverFree() {
    assertThatIllegalArgumentException().isThrownBy(() -> send("BatchGetItem", "{}", true));
  }

  /** The two names and a one-letter key take three bytes. */
  private static String put(String key, int size) {
    return "{'TableName':'t','Item':{'k':{'S':'%s'},'d':{'S':'%s'}}}"
        .formatted(key, "x".repeat(size - 3));
  }

  private double send(String operation, String request, boolean applied) throws IOException {
    return biller
        .charge(
            operation, JSON.readTree(request.replace('\'', '"')), JSON.createObjectNode(), applied)
        .map(Biller.Charge::writeUnits)
        .orElse(0.0);
  }
}
