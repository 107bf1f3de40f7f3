package dev.escrow.observability;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Metrics;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.observability.Recorder.Attempt;
import dev.escrow.observability.Recorder.Ended;
import dev.escrow.observability.Recorder.OfStore;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Step;
import dev.escrow.testing.TestCluster;
import dev.escrow.testing.TestServer;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MetricsTest {
  private static final Duration ROUND_TRIP = ofMillis(10);

  private final TestCluster cluster = TestCluster.withSeed(1);
  private final Recorder reported = new Recorder();
  private final TestServer server = cluster.start("a", builder -> builder.metrics(reported));
  private final ProfileStore<Note> notes = Note.storeOn(server);

  @BeforeEach
  void fixTheLatency() {
    server.storage().latency(ROUND_TRIP);
  }

  @Test
  void everyTransactionIsReportedOnceWithWhatItsCallerSaw() {
    Profile<Note> ann = notes.load("ann").join();
    Profile<Note> ben = notes.load("ben").join();

    List<Ended> seen =
        List.of(
            timed(() -> trade(server, ann, ben, "t")),
            timed(() -> trade(server, ann, ben, "t")),
            timed(() -> server.escrow().atomic(ann, ben).run(tx -> tx.abort("no"))),
            timed(() -> trade(server, ann, ann, "with-oneself")),
            timed(() -> trade(server, ann, ben, "")),
            timed(() -> ann.redeem("receipt", note -> note.plus("gem"))),
            timed(() -> notes.send("ben", "gift", "rose")));
    cluster.time().runUntil(() -> ben.get().text().endsWith("rose"));
    notes.shared("bank").updateAndSave(note -> note.plus("coin")).join();

    assertThat(reported.transactions).isEqualTo(seen);
    assertThat(seen.get(0))
        .isEqualTo(new Ended(new Outcome.Committed("t"), ROUND_TRIP.multipliedBy(2)));
    assertThat(seen.get(1).outcome()).isEqualTo(new Outcome.Duplicate("t"));
  }

  @Test
  void aPendingTransactionIsReportedOnceAndCarriesItsResolution() {
    Profile<Note> ann = notes.load("ann").join();
    Profile<Note> ben = notes.load("ben").join();
    server.storage().every(Step.DECIDE).inject(Fault.DISCONNECT);

    Ended seen = timed(() -> trade(server, ann, ben, "t"));
    server.storage().heal();
    cluster.time().advance(ofSeconds(10));

    assertThat(reported.transactions).containsExactly(seen);
    assertThat(((Outcome.Pending) seen.outcome()).resolution())
        .isCompletedWithValue(new Outcome.Committed("t"));
  }

  @Test
  void everyAttemptAtStorageIsReportedWithItsLatency() {
    List<Call> made = new ArrayList<>();
    server.storage().onCall(made::add);

    trade(server, notes.load("ann").join(), notes.load("ben").join(), "t").join();
    notes.keys().join();
    cluster.time().advance(ofSeconds(3));
    server.close();
    cluster.time().advance(ofSeconds(1));

    assertThat(reported.attempts)
        .hasSameSizeAs(made)
        .allMatch(attempt -> attempt.succeeded() && attempt.latency().equals(ROUND_TRIP))
        .extracting(Attempt::action)
        .contains("verify", "list", "write", "decide", "scan", "delete");
    assertThat(reported.retries).isEmpty();
  }

  @Test
  void failuresAndTimeoutsAreReportedWithTheirRetries() {
    Profile<Note> ann = notes.load("ann").join();
    ann.update(note -> note.plus("x"));
    server.storage().next(Step.SAVE).inject(Fault.THROTTLE);
    server.storage().next(Step.SAVE).inject(Fault.LOSE_REQUEST);

    ann.save().join();

    assertThat(reported.attempts)
        .filteredOn(attempt -> !attempt.succeeded())
        .containsExactly(
            new Attempt("write", ROUND_TRIP, false), new Attempt("write", ofSeconds(5), false));
    assertThat(reported.retries).containsExactly("write", "write");
  }

  @Test
  void theLastFailedAttemptIsNoRetry() {
    Profile<Note> ann = notes.load("ann").join();
    server.storage().every(Step.SAVE).inject(Fault.THROTTLE);

    ann.save().exceptionally(failure -> null).join();

    assertThat(reported.attempts).filteredOn(attempt -> !attempt.succeeded()).hasSize(15);
    assertThat(reported.retries).hasSize(14);
  }

  @Test
  void eachNewValueIsReportedWithItsEncodedSizeHoweverItIsWritten() {
    Profile<Note> ann = notes.load("ann").join();
    List<Note> written = new ArrayList<>();

    written.add(ann.update(note -> note.plus("saved")).join());
    ann.save().join();
    ann.save().join();
    ann.redeem("receipt", note -> note.plus("x".repeat(500_000))).join();
    written.add(ann.get());
    server.escrow().atomic(ann).run(tx -> tx.set(ann, new Note("alone"))).join();
    written.add(ann.get());
    written.add(ann.update(note -> note.plus("released")).join());
    ann.release().join();
    notes.load("ann").join().release().join();
    written.add(notes.shared("ann").updateAndSave(note -> note.plus("shared")).join());
    notes.send("ann", "gift", "an inbox is no profile").join();

    assertThat(reported.sizes)
        .isEqualTo(written.stream().map(note -> ofNotes(note.encodedSize())).toList());
  }

  @Test
  void unsavedAgeCountsFromTheOldestUpdateSinceTheLastSave() {
    Profile<Note> ann = notes.load("ann").join();
    changeAndWait(ann, 3);
    changeAndWait(ann, 2);
    ann.save().join();
    changeAndWait(ann, 1);
    ann.redeem("a transaction saves too", note -> note.plus("gem")).join();
    cluster.time().advance(ofSeconds(1));
    changeAndWait(ann, 4);
    ann.release().join();

    assertThat(reported.unsavedAges).containsExactly(ofNotes(ofSeconds(5)), ofNotes(ofSeconds(4)));
  }

  @Test
  void unsavedAgeGrowsWhileSavesFail() {
    Profile<Note> ann = notes.load("ann").join();
    server.storage().every(Step.SAVE).inject(Fault.DENY);

    changeAndWait(ann, 300);

    assertThat(reported.unsavedAges).extracting(OfStore::value).hasSizeGreaterThan(8).isSorted();
    assertThat(reported.unsavedAges.get(reported.unsavedAges.size() - 1).value())
        .isBetween(ofSeconds(269), ofSeconds(300));
  }

  @Test
  void aHandOffIsAWaitButNoTakeover() {
    Note.storeOn(cluster.start("b")).load("ann").join();

    Duration waited = timeOf(() -> notes.load("ann").join());

    assertThat(waited).isGreaterThan(ofMillis(100));
    assertThat(reported.lockWaits).containsExactly(ofNotes(waited));
    assertThat(reported.takeovers).isEmpty();
  }

  @Test
  void eachLockOfADeadServerIsOneTakeover() {
    TestServer doomed = cluster.start("b");
    ProfileStore<Note> theirs = Note.storeOn(doomed);
    theirs.load("ann").join();
    theirs.load("ben").join();
    doomed.kill();

    Duration first = timeOf(() -> notes.load("ann").join());
    Duration second = timeOf(() -> notes.load("ben").join());

    assertThat(first).isGreaterThan(ofSeconds(6));
    assertThat(reported.lockWaits).containsExactly(ofNotes(first), ofNotes(second));
    assertThat(reported.takeovers).containsExactly("notes", "notes");
  }

  @Test
  void aListenerThatAlwaysThrowsHarmsNothing() {
    Set<String> called = new HashSet<>();
    Object broken =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Metrics.class},
            (proxy, method, arguments) -> {
              called.add(method.getName());
              throw new NoClassDefFoundError("a missing metrics library");
            });
    notes.load("ann").join();
    server.kill();
    TestServer heir = cluster.start("b", builder -> builder.metrics((Metrics) broken));
    ProfileStore<Note> theirs = Note.storeOn(heir);

    Profile<Note> ann = theirs.load("ann").join();
    heir.storage().next(Step.PREPARE).inject(Fault.THROTTLE);
    Outcome outcome = trade(heir, ann, theirs.load("ben").join(), "t").join();
    ann.update(note -> note.plus("!"));
    cluster.time().advance(ofSeconds(10));
    assertThat(heir.escrow().health().healthy()).isTrue();
    heir.close();

    assertThat(outcome).isEqualTo(new Outcome.Committed("t"));
    assertThat(Note.storeOn(cluster.start("c")).load("ann").join().get().text()).isEqualTo("t!");
    assertThat(called)
        .hasSize(Metrics.class.getMethods().length - 1)
        .doesNotContain("capacityUsed");
  }

  private static CompletableFuture<Outcome> trade(
      TestServer on, Profile<Note> one, Profile<Note> other, String id) {
    return on.escrow()
        .atomic(one, other)
        .id(id)
        .run(
            tx -> {
              tx.update(one, note -> note.plus(id));
              tx.update(other, note -> note.plus(id));
            });
  }

  private void changeAndWait(Profile<Note> profile, int seconds) {
    profile.update(note -> note.plus("x")).join();
    cluster.time().advance(ofSeconds(seconds));
  }

  private Ended timed(Supplier<CompletableFuture<Outcome>> transaction) {
    long start = cluster.time().nanoTime();
    Outcome outcome = transaction.get().join();
    return new Ended(outcome, Duration.ofNanos(cluster.time().nanoTime() - start));
  }

  private Duration timeOf(Runnable work) {
    long start = cluster.time().nanoTime();
    work.run();
    return Duration.ofNanos(cluster.time().nanoTime() - start);
  }

  private static <T> OfStore<T> ofNotes(T value) {
    return new OfStore<>("notes", value);
  }
}
