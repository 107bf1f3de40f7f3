package dev.escrow.benchmarks.peers;

import com.scalar.db.api.DistributedTransaction;
import com.scalar.db.api.DistributedTransactionAdmin;
import com.scalar.db.api.DistributedTransactionManager;
import com.scalar.db.api.Get;
import com.scalar.db.api.TableMetadata;
import com.scalar.db.api.Upsert;
import com.scalar.db.io.DataType;
import com.scalar.db.io.Key;
import com.scalar.db.service.TransactionFactory;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** For each line of one or two base64 profiles, reads and replaces them in one transaction. */
public final class ScalarDbPeer {
  private static final String NAMESPACE = "game";
  private static final String TABLE = "players";
  private static final List<String> PLAYERS = List.of("first", "second");

  private ScalarDbPeer() {}

  /** Takes an endpoint, and whether to commit in one phase. */
  public static void main(String[] arguments) throws Exception {
    boolean onePhase = Boolean.parseBoolean(arguments[1]);
    Properties settings = new Properties();
    settings.setProperty("scalar.db.storage", "dynamo");
    settings.setProperty("scalar.db.contact_points", "us-east-1");
    settings.setProperty("scalar.db.username", "test");
    settings.setProperty("scalar.db.password", "test");
    settings.setProperty("scalar.db.dynamo.endpoint_override", arguments[0]);
    settings.setProperty("scalar.db.dynamo.namespace.prefix", onePhase ? "one_" : "two_");
    settings.setProperty("scalar.db.consensus_commit.one_phase_commit.enabled", arguments[1]);
    TransactionFactory factory = TransactionFactory.create(settings);
    createTables(factory.getTransactionAdmin());
    DistributedTransactionManager manager = factory.getTransactionManager();
    Lines.serve(line -> write(manager.start(), line.split(" ", -1)));
  }

  private static void createTables(DistributedTransactionAdmin admin) throws Exception {
    Map<String, String> options = Map.of("no-scaling", "true", "no-backup", "true");
    admin.createCoordinatorTables(options);
    admin.createNamespace(NAMESPACE, options);
    TableMetadata players =
        TableMetadata.newBuilder()
            .addColumn("id", DataType.TEXT)
            .addColumn("data", DataType.BLOB)
            .addPartitionKey("id")
            .build();
    admin.createTable(NAMESPACE, TABLE, players, options);
  }

  private static void write(DistributedTransaction tx, String[] profiles) throws Exception {
    for (int i = 0; i < profiles.length; i++) {
      Key key = Key.ofText("id", PLAYERS.get(i));
      tx.get(Get.newBuilder().namespace(NAMESPACE).table(TABLE).partitionKey(key).build());
      tx.upsert(
          Upsert.newBuilder()
              .namespace(NAMESPACE)
              .table(TABLE)
              .partitionKey(key)
              .blobValue("data", Base64.getDecoder().decode(profiles[i]))
              .build());
    }
    tx.commit();
  }
}
