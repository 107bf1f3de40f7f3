package dev.escrow.internal.admin;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.admin.Finding;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.error.CorruptDataException;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.format.Lock;
import dev.escrow.internal.format.Payload;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.text.Texts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Completes the split transactions among some histories, and names those that it cannot.
 *
 * <p>Invariant: changes are applied only to a head whose newest transaction is the one before, so
 * never twice; and only if they fit every party that lacks them, so no new split is made.
 */
final class Mending {
  private final Job job;
  private final List<String> quantities;
  private final Servers servers;
  private final Map<Address, Chain> chains;
  private final Consumer<Finding> findings;
  private final Map<Address, CatchUp> catchUps = new TreeMap<>();

  /** The transactions that some party lacks, until they are accepted. */
  private final Map<Link, Recorded> open = new LinkedHashMap<>();

  /** The pendings that have no winner. */
  private final Map<Link, List<Chain>> drafts = new LinkedHashMap<>();

  private final Map<Link, Map<Address, String>> obstacles = new HashMap<>();

  Mending(
      Job job,
      List<String> quantities,
      Servers servers,
      Map<Address, Chain> chains,
      Consumer<Finding> findings) {
    this.job = job;
    this.quantities = quantities;
    this.servers = servers;
    this.chains = chains;
    this.findings = findings;
  }

  /**
   * Returns the pendings that must stay, since nobody can tell whether they committed.
   *
   * @param linkedTo pendings' links that some record has as its previous
   */
  CompletableFuture<Set<Link>> run(Set<Link> linkedTo) {
    chains.values().stream()
        .flatMap(chain -> chain.unreached().stream())
        .sorted(Comparator.comparing(record -> record.entry().time()))
        .forEach(record -> open.put(record.link(), record));
    for (Chain chain : chains.values()) {
      Content.Pending pending = chain.content().pending();
      if (pending != null) {
        drafts.computeIfAbsent(pending.link(), any -> new ArrayList<>()).add(chain);
      }
    }
    return job.each(lostTransactions(linkedTo), 1, this::mend)
        .thenCompose(mended -> job.repeat(this::acceptWhatFits))
        .thenCompose(planned -> job.each(catchUps.keySet(), this::write))
        .thenRun(() -> open.values().forEach(this::reportOpen))
        .thenApply(reported -> reportDoubtfulDrafts());
  }

  /** A draft with no winner has aborted, unless a party has had it behind a lost record. */
  private Set<Link> reportDoubtfulDrafts() {
    List<Chain> broken = chains.values().stream().filter(it -> !it.lost().isEmpty()).toList();
    Set<Link> doubtful = new HashSet<>();
    for (Chain chain : chains.values()) {
      Content.Pending pending = chain.content().pending();
      Link.Stamp stamp = pending == null ? null : pending.link().stamp().orElse(null);
      if (pending != null
          && stamp != null
          && stamp.changedParties() > 1
          && draftsOf(pending.link()) < stamp.changedParties()
          && broken.stream().anyMatch(it -> !it.equals(chain) && it.mayHaveHad(stamp.time()))) {
        doubtful.add(pending.link());
        report(
            false,
            chain.address(),
            chain.address()
                + " has a draft of "
                + nameOf(pending.link())
                + ", which has no record; a party whose later record is lost may have had it");
      }
    }
    return doubtful;
  }

  private int draftsOf(Link link) {
    return drafts.getOrDefault(link, List.of()).size();
  }

  private Collection<LostTransaction> lostTransactions(Set<Link> linkedTo) {
    Map<Link, LostTransaction> lost = new LinkedHashMap<>();
    Function<Link, LostTransaction> unknown =
        link -> new LostTransaction(link, new ArrayList<>(), new ArrayList<>());
    for (Chain chain : chains.values()) {
      chain.lost().forEach(link -> lost.computeIfAbsent(link, unknown).holders().add(chain));
    }
    drafts.forEach(
        (link, parties) -> {
          if (lost.containsKey(link) || linkedTo.contains(link)) {
            lost.computeIfAbsent(link, unknown).drafts().addAll(parties);
          }
        });
    // To commit some drafts of a transaction that nobody has had would be to split it.
    lost.values().removeIf(it -> it.holders().isEmpty() && !it.isWhole());
    return lost.values();
  }

  private CompletableFuture<Void> mend(LostTransaction lost) {
    return new Ledger(job)
        .read(lost.link())
        .thenCompose(
            stored ->
                stored.isPresent() && lost.drafts().isEmpty()
                    ? completedFuture(
                        lost.isWholeIn(stored.get())
                            ? Optional.<String>empty()
                            : Optional.of(partiesFound(lost)))
                    : rebuild(lost))
        .thenAccept(
            problem ->
                problem.ifPresent(
                    why ->
                        report(
                            false,
                            lost.parties().get(0),
                            nameOf(lost.link()) + " has lost its record, and " + why)));
  }

  private CompletableFuture<Optional<String>> rebuild(LostTransaction lost) {
    return job.each(lost.drafts(), this::requireIntactDraft)
        .thenCompose(intact -> lost.rebuild(job))
        .handle(
            (won, failure) -> {
              if (failure != null && !(Futures.cause(failure) instanceof CorruptDataException)) {
                throw new CompletionException(Futures.cause(failure));
              }
              if (failure != null || !won) {
                String why =
                    failure != null
                        ? "a draft of it is damaged"
                        : "was ruled out or used again since the restore";
                return Optional.of(
                    why
                        + "; these have had it: "
                        + lost.holders().stream().map(Chain::address).toList());
              }
              lost.drafts().forEach(Chain::settle);
              if (lost.isWhole() || !lost.drafts().isEmpty()) {
                report(
                    true,
                    lost.parties().get(0),
                    nameOf(lost.link())
                        + " has lost its record, which these parties show: "
                        + lost.parties());
              }
              return lost.isWhole() ? Optional.empty() : Optional.of(partiesFound(lost));
            });
  }

  private CompletableFuture<?> requireIntactDraft(Chain party) {
    Payload draft = requireNonNull(party.content().pending()).draft();
    return draft == null ? Futures.done() : job.unpacker(party.address()).unpack(draft, List.of());
  }

  private static String partiesFound(LostTransaction lost) {
    return lost.link()
            .stamp()
            .map(
                it ->
                    "of the %d parties that it changed only these show it: "
                        .formatted(it.changedParties()))
            .orElse("may have had other parties than these: ")
        + lost.parties();
  }

  /** One pass in the order of time. Clocks differ, so another follows while there is progress. */
  private CompletableFuture<Boolean> acceptWhatFits() {
    int before = open.size();
    return job.each(List.copyOf(open.values()), 1, this::acceptIfItFits)
        .thenApply(done -> open.size() < before);
  }

  private CompletableFuture<Void> acceptIfItFits(Recorded record) {
    List<Chain> lacking = lacking(record);
    if (obstacles.containsKey(record.link())
        || !lacking.stream().allMatch(it -> catchUpOf(it).isNext(record))) {
      return Futures.done();
    }
    Map<Address, String> found = new HashMap<>();
    return job.each(
            lacking,
            party ->
                obstacleTo(record, party)
                    .thenAccept(why -> why.ifPresent(it -> found.put(party.address(), it))))
        .thenRun(
            () -> {
              if (found.isEmpty()) {
                lacking.forEach(it -> catchUpOf(it).accept(record));
                open.remove(record.link());
              } else {
                obstacles.put(record.link(), found);
              }
            });
  }

  private CompletableFuture<Optional<String>> obstacleTo(Recorded record, Chain party) {
    Head head = party.head();
    Lock lock = head == null ? null : head.lock();
    return (lock == null ? completedFuture(true) : servers.isDead(lock.server()))
        .thenCompose(
            free ->
                free
                    ? catchUpOf(party).obstacleTo(record)
                    : completedFuture(Optional.of("a live server has its lock")));
  }

  private CompletableFuture<Void> write(Address address) {
    CatchUp catchUp = requireNonNull(catchUps.get(address));
    if (catchUp.accepted().isEmpty()) {
      return Futures.done();
    }
    return catchUp
        .write()
        .thenCompose(
            written -> {
              for (Recorded record : catchUp.accepted()) {
                String problem =
                    written
                        ? ", whose changes complete it"
                        : ", and changed during the repair: run it again";
                report(written, address, address + " lacks " + nameOf(record) + problem);
              }
              return new Heads(job).sweep(address);
            });
  }

  private void reportOpen(Recorded record) {
    for (Chain party : lacking(record)) {
      Address address = party.address();
      String why = obstacles.getOrDefault(record.link(), Map.of()).get(address);
      Link previous = party.previousOf(record);
      String after = previous == null ? "" : " (it follows " + nameOf(previous) + ")";
      String problem;
      if (why != null) {
        problem = " lacks %s, and " + why;
      } else if (catchUpOf(party).isNext(record)) {
        problem = " lacks %s, which another party cannot take";
      } else if (party.mayHaveHad(record.entry().time())) {
        problem = " may lack %s: a lost record hides its history at that time" + after;
      } else {
        problem = " lacks %s, and is not at the transaction before it" + after;
      }
      report(false, address, address + problem.formatted(nameOf(record)));
    }
  }

  private List<Chain> lacking(Recorded record) {
    return record.entry().members().stream()
        .map(it -> it.address() == null ? null : chains.get(it.address()))
        .filter(it -> it != null && !it.hasHad(record.link()))
        .toList();
  }

  private CatchUp catchUpOf(Chain chain) {
    return catchUps.computeIfAbsent(chain.address(), any -> new CatchUp(job, chain, quantities));
  }

  private static String nameOf(Recorded record) {
    String id = record.entry().id();
    String kind = record.kind() == LedgerEntry.Kind.RECEIPT ? "receipt " : "transaction ";
    return id == null ? nameOf(record.link()) : kind + Texts.quote(id);
  }

  /** The id went with the record, so its hash and its time are all that name it. */
  private static String nameOf(Link link) {
    return link.journal() + link.stamp().map(it -> " of " + it.time()).orElse("");
  }

  private void report(boolean repairable, Address address, String description) {
    Finding.Kind kind =
        repairable ? Finding.Kind.SPLIT_TRANSACTION : Finding.Kind.INCOMPLETE_TRANSACTION;
    findings.accept(new Finding(kind, Optional.of(address.id()), description));
  }
}
