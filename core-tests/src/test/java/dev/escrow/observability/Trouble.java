package dev.escrow.observability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;

import dev.escrow.Codec;
import dev.escrow.Metrics;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.StoreBuilder;
import dev.escrow.error.UnsavedProfilesException;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Step;
import dev.escrow.testing.TestCluster;
import dev.escrow.testing.TestServer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** A game in which everything goes wrong. Its data is all secret, and its keys are hostile. */
final class Trouble {
  static final String SECRET = "hunter2";
  static final String FORGED = "FORGED";
  static final String KEY = "ann\r\n" + FORGED + "\u001b[2J\0\u0085\u2028\u202e{}";
  static final String HEADING = "=== ";

  enum Rank {
    NOVICE
  }

  record Diary(String text, Map<String, Double> scores, Rank rank) {}

  private static final Diary DIARY = new Diary(SECRET, Map.of(SECRET, 1.0), Rank.NOVICE);

  private final TestCluster cluster = TestCluster.withSeed(1);
  private final TestServer server = cluster.start("a");

  /** Plays each case in a cluster of its own, under a heading in the log. */
  public static void main(String[] args) {
    Map<String, Consumer<Trouble>> cases = new LinkedHashMap<>();
    cases.put("throwing update", game -> game.change(Trouble::blurt));
    cases.put("failed validator", game -> game.change(diary -> withText("invalid " + SECRET)));
    cases.put("throwing validator", game -> game.change(diary -> withText("throw " + SECRET)));
    cases.put("too large", game -> game.change(diary -> withText(SECRET.repeat(1000))));
    cases.put(
        "not a number",
        game -> game.change(diary -> new Diary(SECRET, Map.of(SECRET, Double.NaN), Rank.NOVICE)));
    cases.put("throwing listeners", Trouble::listeners);
    cases.put("throwing metrics", Trouble::metrics);
    cases.put("throwing migration", Trouble::migration);
    cases.put("failed import", Trouble::firstLoad);
    cases.put("unknown field", game -> game.open("{'text':'$','newer':'$'}"));
    cases.put("unknown constant", game -> game.open("{'text':'$','rank':'$'}"));
    cases.put("wrong type", game -> game.open("{'text':'$','scores':{'$':'$'}}"));
    cases.put("corrupt data", game -> game.open("{'text':$ $"));
    cases.put("failed mail", Trouble::mail);
    cases.put("outage", Trouble::outage);
    cases.put("crash", Trouble::crash);
    cases.forEach(
        (name, play) -> {
          System.err.println(HEADING + name);
          Trouble game = new Trouble();
          play.accept(game);
          game.cluster.time().advance(ofSeconds(5));
        });
  }

  private void change(UnaryOperator<Diary> change) {
    ProfileStore<Diary> diaries = diaries(server).build();
    ignore(diaries.shared(KEY).updateAndSave(change));
    Profile<Diary> profile = diaries.load(KEY).join();
    ignore(profile.update(change));
    server.escrow().atomic(profile).id(KEY).memo(KEY).run(tx -> tx.update(profile, change)).join();
    profile.redeem(KEY, change).join();
  }

  private void listeners() {
    Profile<Diary> profile =
        diaries(server)
            .onChanged((changed, diary) -> blurt(diary))
            .onBeforeSave(saving -> blurt(saving.get()))
            .onClosing((closing, reason) -> blurt(closing.get()))
            .onSessionEnded((ended, reason) -> blurt(ended.get()))
            .build()
            .load(KEY)
            .join();
    profile.update(diary -> withText(SECRET + "!")).join();
    profile.release().join();
  }

  private void metrics() {
    Metrics careless =
        new Metrics() {
          @Override
          public void transactionEnded(Outcome outcome, Duration latency) {
            blurt(outcome);
          }
        };
    TestServer measured = cluster.start("b", builder -> builder.metrics(careless));
    Profile<Diary> profile = diaries(measured).build().load(KEY).join();
    for (int i = 0; i < 100; i++) {
      measured.escrow().atomic(profile).run(tx -> tx.abort(SECRET)).join();
    }
  }

  private void migration() {
    diaries(cluster.start("old")).build().load(KEY).join().release().join();
    use(diaries(server).migration("rename", Trouble::blurt).build());
  }

  private void firstLoad() {
    use(
        diaries(server)
            .firstLoad(key -> CompletableFuture.completedFuture(Optional.of(blurt(DIARY))))
            .build());
  }

  /** Stores this text, with $ for the secret, and then uses it as a diary. */
  private void open(String json) {
    Codec<String> verbatim =
        new Codec<>() {
          @Override
          public byte[] encode(String value) {
            return value.getBytes(UTF_8);
          }

          @Override
          public String decode(byte[] bytes) {
            return new String(bytes, UTF_8);
          }
        };
    StoreBuilder<String> other = cluster.start("other").escrow().store("diaries", String.class);
    String stored = json.replace('\'', '"').replace("$", SECRET);
    other.template("").codec(verbatim).build().shared(KEY).updateAndSave(empty -> stored).join();
    use(diaries(server).build());
  }

  /** A game logs what it is thrown, so Escrow's exceptions count as log lines too. */
  private void use(ProfileStore<Diary> diaries) {
    diaries.shared(KEY).redeem("receipt", diary -> DIARY).join();
    ignore(diaries.shared(KEY).updateAndSave(diary -> DIARY));
    printMessage(diaries.load(KEY));
    printMessage(diaries.view(KEY));
  }

  private void mail() {
    ProfileStore<Diary> sender =
        diaries(cluster.start("sender")).mail(Object.class, (diary, message) -> diary).build();
    sender.send(KEY, "unreadable", SECRET).join();
    sender.send(KEY, "readable", DIARY).join();
    diaries(server).mail(Diary.class, (diary, message) -> blurt(message)).build().load(KEY).join();
  }

  private void outage() {
    ProfileStore<Diary> diaries = diaries(server).build();
    Profile<Diary> saving = diaries.load(KEY).join();
    Profile<Diary> trading = diaries.load(KEY + 2).join();
    saving.update(diary -> withText(SECRET + "!")).join();
    server.storage().every(Step.SAVE, Step.DECIDE, Step.RELEASE).inject(Fault.THROTTLE);
    trading.redeem(KEY, diary -> withText(SECRET + "?")).join();
    cluster.time().advance(ofSeconds(40));
    try {
      server.close();
    } catch (UnsavedProfilesException expected) {
      System.err.println("The game was told: " + expected);
    }
  }

  private void crash() {
    Profile<Diary> profile = diaries(server).build().load(KEY).join();
    server.storage().next(Step.DECIDE).inject(Fault.CRASH_AFTER);
    profile.redeem(KEY, diary -> withText(SECRET + "!"));
    cluster.time().runUntil(server::isKilled);
    diaries(cluster.start("heir")).build().load(KEY).join();
  }

  private static StoreBuilder<Diary> diaries(TestServer on) {
    return on.escrow()
        .store("diaries", Diary.class)
        .template(DIARY)
        .maxBytes(2000)
        .validator("is valid", diary -> !diary.text().startsWith("invalid"))
        .validator("is calm", diary -> !diary.text().startsWith("throw") || blurt(diary) != null);
  }

  private static Diary withText(String text) {
    return new Diary(text, DIARY.scores(), DIARY.rank());
  }

  /** Throws as careless game code does, with the data in every place that a log prints. */
  private static Diary blurt(Object data) {
    var failure = new IllegalStateException(KEY + data, new NumberFormatException("in " + data));
    failure.addSuppressed(new IllegalArgumentException("also " + data));
    throw failure;
  }

  private static void ignore(CompletableFuture<?> work) {
    work.handle((value, failure) -> null).join();
  }

  private static void printMessage(CompletableFuture<?> work) {
    Throwable failure = work.handle((value, thrown) -> thrown).join();
    System.err.println("The game was told: " + failure);
  }
}
