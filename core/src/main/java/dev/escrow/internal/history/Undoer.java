package dev.escrow.internal.history;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.escrow.Changes;
import dev.escrow.Conflict;
import dev.escrow.Outcome;
import dev.escrow.ProfileId;
import dev.escrow.Undo;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.codec.Migration;
import dev.escrow.internal.codec.RawSchema;
import dev.escrow.internal.diff.Replay;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.profile.Participation;
import dev.escrow.internal.profile.ProfileReader;
import dev.escrow.internal.profile.ProfileType;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.tx.Draft;
import dev.escrow.internal.tx.TransactionPlan;
import dev.escrow.internal.tx.Workspace;
import dev.escrow.storage.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans an undo and commits it. The undo's journal record is keyed by the attempt that it takes
 * back, and is never pruned, so it happens once.
 *
 * @param types gives a store's type by its name, or throws if there is none
 */
public record Undoer(
    HistoryContext context, Function<String, ProfileType<?>> types, Quantities quantities) {
  /** Runs an operation in a context of its own, since a plan may outlast the one that made it. */
  public interface Runner
      extends Function<
          Function<HistoryContext, CompletableFuture<Outcome>>, CompletableFuture<Outcome>> {}

  /** Writes nothing. Empty if the journal record has no winner. */
  public CompletableFuture<Optional<Undo>> plan(String partition, Runner later) {
    return context
        .client()
        .readJournal(partition)
        .thenCompose(
            journal -> {
              Entry entry = journal.map(Journal::entry).orElse(null);
              if (entry == null) {
                return completedFuture(Optional.empty());
              }
              Link link = new Link(partition, requireNonNull(journal.get().winner()));
              return plan(link, entry, later)
                  .thenCompose(plan -> unlessDone(link, plan))
                  .thenApply(Optional::of);
            });
  }

  /** This is read last, or an undo that committed meanwhile would show as conflicts. */
  private CompletableFuture<Undo> unlessDone(Link link, Undo plan) {
    Outcome duplicate = new Outcome.Duplicate(link.attempt());
    return context
        .client()
        .readJournal(Journal.partitionOfUndo(link.attempt()))
        .thenApply(
            undo ->
                undo.map(Journal::winner).isPresent()
                    ? new UndoPlan(true, Map.of(), List.of(), () -> completedFuture(duplicate))
                    : plan);
  }

  private CompletableFuture<Undo> plan(Link link, Entry entry, Runner later) {
    List<Step> parties = new ArrayList<>();
    for (Entry.Member member : entry.members()) {
      if (member.address() != null) {
        parties.add(new Step(link, entry, member.address().id(), member));
      }
    }
    if (parties.isEmpty()) {
      throw new IllegalArgumentException("every party to this transaction has been erased");
    }
    List<Conflict> refusals = refusalsOf(entry, parties);
    if (!refusals.isEmpty()) {
      return completedFuture(new UndoPlan(false, Map.of(), refusals, Undoer::decline));
    }
    parties.forEach(party -> requireNonNull(types.apply(party.profile().store())));
    return examine(parties)
        .thenApply(Undoer::conflictsIn)
        .thenCombine(
            context.loop().work(() -> inversesOf(parties)),
            (conflicts, changes) ->
                new UndoPlan(
                    false,
                    changes,
                    conflicts,
                    conflicts.isEmpty()
                        ? () ->
                            later.apply(own -> new Undoer(own, types, quantities).apply(parties))
                        : Undoer::decline));
  }

  private static Map<ProfileId, Changes> inversesOf(List<Step> parties) {
    Map<ProfileId, Changes> changes = new LinkedHashMap<>();
    parties.forEach(party -> changes.put(party.profile(), party.changes().inverse()));
    return Collections.unmodifiableMap(changes);
  }

  /** Examines each party whose data the transaction changed. */
  private CompletableFuture<List<Aftermath>> examine(List<Step> parties) {
    return each(parties.stream().filter(it -> !it.wasOnlyRead()).toList(), this::examine);
  }

  private static <T> CompletableFuture<List<Aftermath>> each(
      List<T> parties, Function<T, CompletableFuture<Aftermath>> look) {
    List<CompletableFuture<Aftermath>> looks = parties.stream().map(look).toList();
    return Futures.forAll(looks, Function.identity())
        .thenApply(all -> looks.stream().map(CompletableFuture::join).toList());
  }

  private static List<Conflict> conflictsIn(List<Aftermath> examined) {
    return examined.stream().flatMap(it -> it.conflicts().stream()).toList();
  }

  private static CompletableFuture<Outcome> decline() {
    return HistoryContext.declined("the undo has conflicts");
  }

  private static List<Conflict> refusalsOf(Entry entry, List<Step> parties) {
    Step first = parties.get(0);
    if (parties.size() < entry.members().size()) {
      return List.of(first.conflict(Conflict.Kind.DELETED, "another party has been erased"));
    } else if (entry.byOperator()) {
      return List.of(first.conflict(Conflict.Kind.IMPORT, "an import cannot be undone"));
    } else if (entry.restoration() != null) {
      String why = "a restore cannot be undone; restore to the time just before it";
      return List.of(first.conflict(Conflict.Kind.RESTORE, why));
    } else if (parties.stream().anyMatch(it -> requireNonNull(it.member().address()).inbox())) {
      return List.of(first.conflict(Conflict.Kind.MAIL, "mail cannot be taken back"));
    }
    return parties.stream()
        .flatMap(
            party ->
                party.member().event() == Entry.Event.NEW_OWNERS
                    ? Stream.of(
                        party.conflict(Conflict.Kind.OWNERS, "its former owners are not recorded"))
                    : party.unlessKept().stream())
        .toList();
  }

  /** The conflicts that one party has now, and those in its history since the transaction. */
  private CompletableFuture<Aftermath> examine(Step party) {
    return new ProfileReader(context.loop(), context.client(), Address.profile(party.profile()))
        .read()
        .thenCompose(
            durable -> {
              Content now = durable.map(it -> it.head().content()).orElse(Content.EMPTY);
              RawSchema.Raw data =
                  durable
                      .map(ProfileReader.Durable::data)
                      .map(it -> new RawSchema.Raw(it.bytes(), now.migrations()))
                      .orElse(RawSchema.NOTHING);
              return Aftermath.of(party)
                  .upTo(context, now.last())
                  .thenCompose(
                      since -> context.callbacks().runOnWorker(() -> withMisfits(since, data)));
            });
  }

  private Aftermath withMisfits(Aftermath since, RawSchema.Raw data) {
    List<Conflict> conflicts = new ArrayList<>(since.conflicts());
    if (conflicts.isEmpty()) {
      invert(since.party(), data, conflicts);
    }
    return new Aftermath(since.party(), since.newest(), since.last(), conflicts);
  }

  /** A party's data after the undo, and the attributes that go with it if they are known. */
  private record Inverted(RawSchema.Raw data, @Nullable Map<String, Value> attributes) {}

  /** The result stays at the data's own migrations, so that its ledger entry can be replayed. */
  private Inverted invert(Step party, RawSchema.Raw data, List<Conflict> conflicts) {
    ProfileId profile = party.profile();
    List<String> migrations = data.migrations();
    if (data.bytes().length == 0) {
      conflicts.add(party.conflict(Conflict.Kind.DELETED, "it has been deleted, or is damaged"));
      return new Inverted(data, null);
    }
    if (migrations.size() < party.level()
        || !migrations.stream().skip(party.level()).allMatch(Migration::isCompatible)) {
      conflicts.add(party.conflict(Conflict.Kind.MIGRATION, "it has been migrated since"));
      return new Inverted(data, null);
    }
    JsonNode before = Trees.parse(profile, data.bytes());
    Replay replay = new Replay(before, quantities.pointers());
    replay.apply(party.changes().inverse().list()).forEach(it -> conflicts.add(party.conflict(it)));
    if (!conflicts.isEmpty()) {
      return new Inverted(data, null);
    }
    ProfileType<?> type = types.apply(profile.store());
    RawSchema.Raw result = new RawSchema.Raw(Trees.print(profile, replay.tree()), migrations);
    conflicts.addAll(
        ResultCheck.repeats(type.schema(), profile, List.of(before), replay.tree(), quantities));
    return checked(type, profile, result, conflicts);
  }

  private static <T> Inverted checked(
      ProfileType<T> type, ProfileId profile, RawSchema.Raw result, List<Conflict> conflicts) {
    Optional<Checked<T>> value = ResultCheck.open(type.schema(), profile, result, conflicts);
    return new Inverted(result, value.map(type::attributesOf).orElse(null));
  }

  /**
   * A person may have taken long to confirm the plan, so the histories are examined again, and
   * whatever is added to them meanwhile is examined under the locks. A refusal is made inside the
   * transaction, which then finds out whether it is a duplicate.
   */
  private CompletableFuture<Outcome> apply(List<Step> parties) {
    return examine(parties).thenCompose(examined -> commit(parties, examined));
  }

  /** The memo is the original id, which an erasure of any party must find. So all take part. */
  private CompletableFuture<Outcome> commit(List<Step> parties, List<Aftermath> examined) {
    Map<Object, Participation<?>> enlisted = new LinkedHashMap<>();
    parties.forEach(party -> enlisted.put(party.profile(), context.enlist(party.profile())));
    AtomicBoolean refused = new AtomicBoolean();
    Supplier<CompletableFuture<Void>> catchUp =
        () ->
            each(
                    examined,
                    it ->
                        it.upTo(
                            context,
                            requireNonNull(enlisted.get(it.party().profile())).stored().last()))
                .thenAccept(latest -> refused.set(!conflictsIn(latest).isEmpty()));
    Function<Workspace, Boolean> body =
        workspace -> {
          List<Conflict> conflicts = new ArrayList<>();
          for (Step party : parties) {
            if (!party.wasOnlyRead()) {
              Draft<RawSchema.Raw> draft = workspace.draftOf(party.profile());
              Inverted inverted = invert(party, draft.get(), conflicts);
              draft.set(inverted.data());
              requireNonNull(enlisted.get(party.profile()))
                  .stored()
                  .attributeDraft(inverted.attributes());
            }
          }
          if (refused.get() || !conflicts.isEmpty()) {
            workspace.abort("a conflict has arisen since the plan; make another");
          }
          return true;
        };
    Step any = parties.get(0);
    return context
        .commit()
        .apply(
            new TransactionPlan<>(
                enlisted,
                any.link().attempt(),
                TransactionPlan.Kind.UNDO,
                any.entry().id(),
                false,
                context.timings(),
                body,
                catchUp,
                List.of(),
                null));
  }
}
