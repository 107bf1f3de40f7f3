package dev.escrow.dynamodb;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.escrow.EndReason;
import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.ProfileStore;
import dev.escrow.Timings;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Imported;
import dev.escrow.admin.Overwrite;
import dev.escrow.admin.Owner;
import dev.escrow.admin.RestoreOptions;
import dev.escrow.admin.Unlocked;
import dev.escrow.storage.Storage;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Step;
import dev.escrow.testing.TestServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;

/** Holds each IAM policy to exactly the actions that its user sends. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PoliciesIT {
  record Bag(String contents) {
    Bag with(String item) {
      return new Bag(contents + item);
    }
  }

  private static final ProfileId ANN = new ProfileId("bags", "ann");
  private static final Timings QUICK = Timings.defaults().withPresence(ofMillis(250), ofSeconds(2));

  private final Set<String> sent = ConcurrentHashMap.newKeySet();
  private final DynamoDbAsyncClient recorded =
      Server.clientBuilder()
          .overrideConfiguration(settings -> settings.addExecutionInterceptor(new Recorder()))
          .build();

  @AfterEach
  void disconnect() {
    recorded.close();
  }

  @Test
  void aGameServerUsesAllOfItsPolicyAndNoMore() throws IOException {
    play(DynamoDbStorage.create(recorded, Server.newTable()));

    assertThat(sent).isEqualTo(allowedBy("game-server")).doesNotContain("dynamodb:Scan");
  }

  @Test
  void listingKeysUsesAllOfItsPolicyAndNoMore() throws IOException {
    try (Escrow escrow = Escrow.on(DynamoDbStorage.create(recorded, Server.newTable())).build()) {
      bags(escrow).keys().join();
    }

    assertThat(sent).isEqualTo(allowedBy("list-keys"));
  }

  @Test
  void anOperatorUsesAllOfTheirPolicyAndNoMore() throws IOException {
    String table = Server.unusedName();
    DynamoDbStorage operators = DynamoDbStorage.create(recorded, table);
    Storage games = DynamoDbStorage.create(Server.CLIENT, table);
    operators.createTable().join();
    play(games);
    try (TestServer crashed = TestServer.inRealTime(games, builder -> {})) {
      crashWhileDeciding(crashed, "eve");
    }
    Set<String> called = new HashSet<>();

    operate(noting(Admin.on(operators).timings(QUICK).build(), called), games);

    assertThat(Admin.class.getMethods())
        .extracting(Method::getName)
        .as("operations that this test must try")
        .filteredOn(name -> !name.equals("on"))
        .hasSameElementsAs(called);
    assertThat(sent).isEqualTo(allowedBy("operator"));
  }

  /** Uses every feature of a game server but the listing of keys. */
  private static void play(Storage storage) {
    try (Escrow first = Escrow.on(storage).build();
        Escrow second = Escrow.on(storage).timings(QUICK).build();
        TestServer doomed = TestServer.inRealTime(storage, builder -> builder.timings(QUICK))) {
      ProfileStore<Bag> bags = bags(first);
      Profile<Bag> ann = bags.load("ann").join();
      Profile<Bag> ben = bags.load("ben").join();
      for (int snapshot = 0; snapshot < 2; snapshot++) {
        Bag large = largeBag(snapshot);
        ben.update(bag -> large).join();
        ben.save().join();
      }
      var bank = bags.shared("bank").withOwners(Set.of("ann", "ben"));
      bank.updateAndSave(bag -> bag.with("gold")).join();
      var trade =
          first
              .atomic(ann, ben, bank)
              .id("trade")
              .run(
                  tx -> {
                    List.of(ann, ben, bank).forEach(party -> tx.update(party, b -> b.with("gem")));
                    tx.send(bags, "cy", "letter");
                  });
      assertThat(trade.join().applied()).isTrue();
      assertThat(ann.redeem("receipt", bag -> bag.with("coins")).join().applied()).isTrue();
      assertThat(bags.send("ann", "gift", "rose").join().applied()).isTrue();
      assertThat(first.outcome("trade").join()).isPresent();
      assertThat(bags.view("ben").join()).isPresent();
      bags.load("cy").join().release().join();

      ProfileStore<Bag> elsewhere = bags(second);
      elsewhere.load("ben").join();
      assertThat(ben.ended().join()).isEqualTo(EndReason.HANDED_OFF);
      crashWhileDeciding(doomed, "dee");
      assertThat(elsewhere.load("dee").join().get().contents()).isEmpty();
    }
  }

  private static void operate(Admin admin, Storage games) {
    OutputStream nowhere = OutputStream.nullOutputStream();
    assertThat(admin.show(ANN).join()).isPresent();
    admin.history(ANN, 10, null).join();
    admin.inboxHistory(ANN, 10, null).join();
    assertThat(admin.transaction("trade").join()).isPresent();
    assertThat(admin.receipt("receipt").join()).isPresent();
    admin.find(ANN, "gem").join();
    admin.follow(ANN, "gem").join();
    admin.undo("trade").join().orElseThrow().apply().join();
    admin.undoReceipt("receipt").join().orElseThrow().apply().join();
    assertThat(admin.viewAt(ANN, Instant.now()).join()).isPresent();
    admin.restore(List.of(ANN), RestoreOptions.to(Instant.now()), result -> {}).join();
    admin.exportOwner("ben", nowhere).join();
    admin.exportStore("bags", nowhere).join();
    admin.dryRun().erase(ANN).join();
    admin.planErase(ANN).join().preview().join();
    admin.planEraseOwner(Owner.of("ben")).join().preview().join();
    admin.planUnlock(ANN, true).join().preview().join();
    admin.check(finding -> {}).join();
    admin.repair(finding -> {}).join();
    try (Escrow live = Escrow.on(games).build()) {
      bags(live).load("ann").join();
      assertThat(admin.unlock(ANN, false).join()).isEqualTo(Unlocked.RELEASED);
    }
    admin.unlock(new ProfileId("bags", "eve"), true).join();

    var export = new ByteArrayOutputStream();
    admin.export(ANN, export).join();
    admin.erase(ANN).join();
    List<Imported> imported = new ArrayList<>();
    admin
        .planImport(
            () -> new ByteArrayInputStream(export.toByteArray()), Overwrite.UPDATES, it -> {})
        .join();
    admin
        .importFrom(() -> new ByteArrayInputStream(export.toByteArray()), true, imported::add)
        .join();
    assertThat(imported).isNotEmpty().noneMatch(Imported::refused);
    admin.eraseOwner("ben").join();
    admin.prune(Admin.SHORTEST_RETENTION).join();
  }

  private static void crashWhileDeciding(TestServer server, String key) {
    server.storage().next(Step.DECIDE).inject(Fault.CRASH_BEFORE);
    bags(server.escrow()).load(key).join().redeem("lost-" + key, bag -> bag.with("coins"));
    server.killed().join();
  }

  private static ProfileStore<Bag> bags(Escrow escrow) {
    return escrow
        .store("bags", Bag.class)
        .template(new Bag(""))
        .mail(String.class, Bag::with)
        .keepHistory(Duration.ofDays(1))
        .build();
  }

  private static Bag largeBag(int seed) {
    byte[] noise = new byte[100_000];
    new Random(seed).nextBytes(noise);
    return new Bag(Base64.getEncoder().encodeToString(noise));
  }

  private static Admin noting(Admin admin, Set<String> called) {
    return (Admin)
        java.lang.reflect.Proxy.newProxyInstance(
            Admin.class.getClassLoader(),
            new Class<?>[] {Admin.class},
            (proxy, method, arguments) -> {
              called.add(method.getName());
              return method.invoke(admin, arguments);
            });
  }

  private static Set<String> allowedBy(String policy) throws IOException {
    Set<String> actions = new HashSet<>();
    for (JsonNode statement : Infra.policy(policy, "table").required("Statement")) {
      assertThat(statement.required("Effect").asText()).isEqualTo("Allow");
      statement.required("Action").forEach(action -> actions.add(action.asText()));
    }
    return actions;
  }

  /** Each operation that Escrow sends needs the IAM action of the same name. */
  private final class Recorder implements ExecutionInterceptor {
    @Override
    public void beforeExecution(Context.BeforeExecution context, ExecutionAttributes attributes) {
      sent.add("dynamodb:" + attributes.getAttribute(SdkExecutionAttribute.OPERATION_NAME));
    }
  }
}
