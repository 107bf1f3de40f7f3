package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.ProfileId;
import dev.escrow.admin.Owner;
import dev.escrow.error.CorruptDataException;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Checkpoint;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.storage.Item;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One export. It reads several profiles at a time, and writes them in turn. */
final class Exporter {
  private static final int HISTORY_PAGE = 200;

  /** A profile and its inbox, each with the first page of its history. */
  private record Fetched(Part profile, Part inbox) {
    ProfileId id() {
      return profile.stored.address().id();
    }

    boolean exists() {
      return profile.stored.document() != null || inbox.stored.document() != null;
    }
  }

  private record Part(Stored stored, History history, History.Page newest) {}

  private interface Output {
    void write() throws IOException;
  }

  private final Job job;
  private final ExportWriter writer;
  private BiPredicate<Address, Recorded> listInHistory = (address, record) -> true;
  private Predicate<Entry.Member> withChanges = member -> true;
  private Predicate<Item> failsIfDamaged = record -> true;
  private boolean withOwners;
  private long written;

  Exporter(Job job, OutputStream out) {
    this.job = job;
    this.writer = new ExportWriter(out);
  }

  CompletableFuture<Long> profile(ProfileId id) {
    withChanges = member -> member.address() != null && member.address().id().equals(id);
    return document(() -> export(List.of(id), fetched -> true));
  }

  /**
   * An inbox stands for its profile only while that has no data, so that none comes twice. Telling
   * which transactions are in no history would take memory, so all of the store's follow.
   */
  CompletableFuture<Long> store(String store) {
    withOwners = true;
    Set<ProfileId> byInbox = new HashSet<>();
    Predicate<Fetched> unsaved = it -> it.profile.stored.document() == null && byInbox.add(it.id());
    Predicate<Fetched> saved =
        it -> it.profile.stored.document() != null && !byInbox.contains(it.id());
    Predicate<Entry.Member> mayBeOfStore =
        it -> it.address() == null || it.address().id().store().equals(store);
    return document(
        () ->
            job.scan(
                    "",
                    Address.HEAD,
                    page ->
                        export(saved(page, store, false), saved)
                            .thenCompose(done -> export(saved(page, store, true), unsaved)))
                .thenCompose(
                    done ->
                        otherTransactions(
                            it -> it.entry().members().stream().anyMatch(mayBeOfStore))));
  }

  /** Finds the profiles before it writes anything, so that a refusal leaves no half of a file. */
  CompletableFuture<Long> owner(Owner owner) {
    return Ownership.find(job, owner).thenCompose(this::owner);
  }

  private CompletableFuture<Long> owner(Ownership ownership) {
    if (ownership.unreadable() > 0) {
      return failedFuture(
          new CorruptDataException(
              null,
              "the owners of "
                  + ownership.unreadable()
                  + " profiles cannot be read; check names them"));
    }
    PersonalData theirs = new PersonalData(ownership);
    listInHistory = theirs::listInHistory;
    withChanges = theirs::isTheirs;
    failsIfDamaged = theirs::isNamedIn;
    Predicate<Recorded> counted =
        record -> {
          boolean listed = theirs.isUnlisted(record);
          written += listed ? 1 : 0;
          return listed;
        };
    List<Checkpoint> own = new ArrayList<>();
    Consumer<List<Item>> noteCheckpoints =
        page ->
            StoredCheckpoints.among(page).stream()
                .filter(it -> theirs.isTheirs(it.profile(), it.owners()))
                .forEach(own::add);
    return document(
        () ->
            export(List.copyOf(ownership.profiles()), it -> theirs.include(it.profile.stored))
                .thenCompose(done -> sharedProfiles(theirs.shared()))
                .thenCompose(done -> otherTransactions(counted, "", noteCheckpoints))
                .thenCompose(done -> checkpoints(own)));
  }

  private CompletableFuture<Long> document(Supplier<CompletableFuture<Void>> body) {
    Instant now = job.now();
    return output(() -> writer.begin(now))
        .thenCompose(begun -> body.get())
        .thenCompose(done -> output(writer::end))
        .thenApply(ended -> written);
  }

  private static List<ProfileId> saved(List<Item> page, String store, boolean inboxes) {
    return page.stream()
        .filter(Head::mayHoldData)
        .flatMap(item -> Heads.addressOfHead(item).stream())
        .filter(address -> address.inbox() == inboxes && address.id().store().equals(store))
        .map(Address::id)
        .toList();
  }

  /** Each lane writes before it fetches again, so few profiles are in memory at once. */
  private CompletableFuture<Void> export(List<ProfileId> ids, Predicate<Fetched> wanted) {
    Queue<CompletableFuture<Void>> lastTurn = new ArrayDeque<>(List.of(Futures.done()));
    return job.each(
        ids,
        id -> {
          CompletableFuture<Void> turn =
              ProfileAndInbox.read(job, id)
                  .thenCompose(
                      it -> fetch(it.profile()).thenCombine(fetch(it.inbox()), Fetched::new))
                  .thenCombine(lastTurn.remove(), (fetched, myTurn) -> fetched)
                  .thenCompose(it -> it.exists() && wanted.test(it) ? write(it) : Futures.done());
          lastTurn.add(turn);
          return turn;
        });
  }

  private CompletableFuture<Part> fetch(Stored stored) {
    History history = new History(job, stored.address());
    return history
        .pageFrom(stored.last(), HISTORY_PAGE)
        .thenApply(newest -> new Part(stored, history, newest));
  }

  private CompletableFuture<Void> write(Fetched fetched) {
    written++;
    return output(() -> writer.beginProfile(fetched.profile.stored, fetched.inbox.stored))
        .thenCompose(begun -> writeHistory("history", fetched.profile))
        .thenCompose(done -> writeHistory("inboxHistory", fetched.inbox))
        .thenCompose(done -> output(writer::endProfile));
  }

  private CompletableFuture<Void> writeHistory(String name, Part part) {
    if (part.stored.document() == null) {
      return Futures.done();
    }
    return output(() -> writer.beginList(name))
        .thenCompose(begun -> writeFrom(part, part.newest))
        .thenCompose(done -> output(writer::endList));
  }

  private CompletableFuture<Void> writeFrom(Part part, History.Page page) {
    List<Recorded> listed =
        page.records().stream()
            .filter(it -> listInHistory.test(part.stored.address(), it))
            .toList();
    return output(() -> writer.write(listed, withOwners, withChanges))
        .thenCompose(
            done ->
                page.next() == null
                    ? Futures.done()
                    : part.history
                        .page(HISTORY_PAGE, page.next())
                        .thenCompose(older -> writeFrom(part, older)));
  }

  private CompletableFuture<Void> sharedProfiles(List<ProfileId> shared) {
    written += shared.size();
    return output(
        () -> {
          writer.endList();
          writer.beginList("sharedProfiles");
          for (ProfileId id : shared) {
            writer.writeName(id);
          }
        });
  }

  /** A party that was only read is in no history, and nor is a former owner or an erased player. */
  private CompletableFuture<Void> otherTransactions(Predicate<Recorded> wanted) {
    return otherTransactions(wanted, Journal.SORT, page -> {});
  }

  /** Also shows each page of the scan, which is of the items with this sort prefix. */
  private CompletableFuture<Void> otherTransactions(
      Predicate<Recorded> wanted, String sortPrefix, Consumer<List<Item>> also) {
    Function<List<Item>, CompletableFuture<?>> visit =
        page -> {
          also.accept(page);
          List<Recorded> found = page.stream().flatMap(this::transactionIn).filter(wanted).toList();
          return output(() -> writer.write(found, withOwners, withChanges));
        };
    return output(writer::endList)
        .thenCompose(ended -> output(() -> writer.beginList("otherTransactions")))
        .thenCompose(begun -> job.scan("", sortPrefix, visit));
  }

  private Stream<Recorded> transactionIn(Item item) {
    try {
      return Recorded.in(item).stream();
    } catch (CorruptDataException damage) {
      if (failsIfDamaged.test(item)) {
        throw damage;
      }
      return Stream.empty();
    }
  }

  /** One value is in memory at a time. */
  private CompletableFuture<Void> checkpoints(List<Checkpoint> own) {
    own.sort(Checkpoint.ORDER);
    Function<Checkpoint, CompletableFuture<?>> write =
        checkpoint ->
            new StoredCheckpoints(job)
                .readUnlessErased(checkpoint)
                .thenCompose(
                    past ->
                        past.isEmpty()
                            ? Futures.done()
                            : output(() -> writer.write(checkpoint.profile(), past.get())));
    return own.isEmpty()
        ? Futures.done()
        : output(writer::endList)
            .thenCompose(ended -> output(() -> writer.beginList("checkpoints")))
            .thenCompose(begun -> job.each(own, 1, write));
  }

  /** The stream may block, so the loop never touches it. */
  private CompletableFuture<Void> output(Output output) {
    return job.loop()
        .perform(
            () -> {
              try {
                output.write();
              } catch (IOException failure) {
                throw new UncheckedIOException(failure);
              }
            });
  }
}
