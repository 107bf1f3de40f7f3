package dev.escrow.simulation.model;

import static java.util.Objects.requireNonNull;

import dev.escrow.Outcome;
import dev.escrow.ProfileId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The checker. Every value that a function makes gets a stamp, so the values of a profile form a
 * tree, and any value that is seen later names its whole past.
 *
 * <p>An acknowledgement, a load or a view proves a revision durable. That proves its ancestors, the
 * changes that made them, and all else that those changes read, wrote or sent. What is proven must
 * form one line for each profile, must be in every later read, and must include nothing that was
 * refused. So an update may vanish in a crash, but only if nothing durable ever relied on it.
 */
public final class Model {
  static final long NEVER = Long.MAX_VALUE;

  private final Consumer<Violation> onViolation;
  private final Map<ProfileId, Account> accounts = new LinkedHashMap<>();
  private final List<Revision> revisions = new ArrayList<>();
  private final List<Change> changes = new ArrayList<>();
  private final Mail mail = new Mail(this);
  private final Ids ids = new Ids(this);
  private long clock;
  private int week;

  /** Reports by a call, since Escrow would catch an exception thrown inside a body. */
  public Model(Consumer<Violation> onViolation) {
    this.onViolation = onViolation;
  }

  /** A moment after all that the model has heard, and before all that it will hear. */
  public long now() {
    return ++clock;
  }

  /** Starts a change with no id. */
  public Change begin(Change.Kind kind) {
    return begin(kind, null, Set.of());
  }

  /** Starts a change, over the participants that its caller names. */
  public Change begin(Change.Kind kind, @Nullable String id, Set<ProfileId> named) {
    Change change = new Change(changes.size(), kind, id, named, now(), week);
    changes.add(change);
    if (id != null) {
      ids.attempted(change);
    }
    return change;
  }

  /** Starts another run of a change's function. The earlier run must then never apply. */
  public Change again(Change earlier) {
    deny(earlier, "run again");
    Change change =
        new Change(
            changes.size(),
            earlier.kind,
            earlier.id,
            earlier.named,
            earlier.startedAt,
            earlier.week);
    changes.add(change);
    if (change.id != null) {
      ids.attempted(change);
    }

    change.owners.putAll(earlier.owners);
    accounts
        .values()
        .forEach(it -> it.ownersOnly.replaceAll((owners, by) -> by == earlier ? change : by));
    return change;
  }

  /** Notes a value that was handed to the change's function. */
  public void read(Change change, ProfileId profile, Wallet value) {
    change.ran = true;
    Revision seen = identify(profile, value);
    change.reads.add(new Change.Read(account(profile), seen, now()));
    if (seen == null) {
      return;
    }
    // Only an update, or a member of the same batch, may be seen before it is durable.
    Change.Kind maker = seen.change.kind;
    boolean batched = maker == Change.Kind.SHARED_UPDATE || maker == Change.Kind.MAIL_CLAIM;
    if (maker != Change.Kind.UPDATE && !(batched && maker == change.kind)) {
      prove(seen);
    }
  }

  /** Stamps a value that was made from one that the change has read, and still has its stamp. */
  public Wallet write(Change change, ProfileId profile, Wallet made) {
    Wallet stamped = made.stamped(revisions.size() + 1);
    Revision revision = new Revision(account(profile), stamped, change, revisionOf(made), now());
    if (revision.parent == null) {
      revision.account.lives.add(revision.life);
    }
    revisions.add(revision);
    change.writes.add(revision);
    return stamped;
  }

  /**
   * As {@link #read} and {@link #write}, of a value that is not made from the one that it replaces.
   */
  public Wallet overwrite(Change change, ProfileId profile, Wallet before, Wallet after) {
    read(change, profile, before);
    change.burn(before.goods());
    change.mint(after.goods());
    return write(change, profile, after.stamped(before.stamp()));
  }

  /**
   * Notes that the change deletes a value that it has read. Its goods are the caller's to place.
   */
  public void delete(Change change, ProfileId profile, Wallet value) {
    account(profile).mayBeDeleted = true;
    change.deleted.add(account(profile));
    if (revisionOf(value) == null) {
      change.mint(value.goods()); // No life has begun, so the template's goods are counted here.
    } else {
      Revision end = requireNonNull(revisionOf(write(change, profile, value.minus(value.goods()))));
      end.life.deletions.add(end);
    }
  }

  /** Notes what a body was told of whether a value that it has read is stored. */
  public void exists(ProfileId profile, Wallet value, boolean said) {
    boolean template = revisionOf(value) == null;
    if (said ? template && !account(profile).mayHoldTemplate : !template) {
      fail(Violation.Kind.FALSE_ANSWER, profile + " was " + value + ", and exists was " + said);
    }
  }

  /** Notes a stamp that a head shows to the game's index, which must be of a committed value. */
  public void indexed(ProfileId profile, int stamp) {
    Revision shown = revisionAt(stamp);
    if (shown == null || !shown.account.id.equals(profile)) {
      fail(Violation.Kind.WRONG_ATTRIBUTE, profile + " showed " + shown);
    } else {
      prove(shown);
    }
  }

  /** Whether the ledger must show a trade or a receipt between two values of one profile. */
  public boolean tradedBetween(Wallet earlier, Wallet later) {
    Revision first = revisionOf(earlier);
    for (Revision step = revisionOf(later); step != null && step != first; step = step.parent) {
      if (step.change.isInLedger() && (first == null || first.leadsTo(step))) {
        return true;
      }
    }
    return false;
  }

  /** Notes the mail that was exported beside a value which has been observed. */
  public void exported(ProfileId profile, long askedAt, Wallet value, List<Letter> letters) {
    mail.exported(account(profile), askedAt, revisionOf(value), letters);
  }

  /** Makes a letter that must arrive once if the change applies, and otherwise never. */
  public Letter send(Change change, ProfileId recipient, Goods goods) {
    change.ran = true;
    return mail.send(change, account(recipient), goods);
  }

  /** Plays the mail handler: returns the value with the letter's goods added. */
  public Wallet claim(Letter letter, Wallet value) {
    Post post = mail.found(letter);
    Change claim = begin(Change.Kind.MAIL_CLAIM);
    claim.taken.add(post);
    read(claim, post.recipient.id, value);
    return write(claim, post.recipient.id, value.plus(letter.goods()));
  }

  /** Notes that a body takes a letter out of an inbox. Its goods are the caller's to place. */
  public void take(Change change, Letter letter) {
    Post post = mail.found(letter);
    post.interceptors.add(change);
    change.taken.add(post);
  }

  /** Notes the promise that no letter which was durable at that moment is still in the inbox. */
  public void claimedAll(ProfileId profile, long askedAt) {
    mail.emptied(account(profile), askedAt, now());
  }

  /** Notes that an import takes a letter out of the inbox, and with it the goods. */
  public void remove(Change change, Letter letter) {
    change.taken.add(mail.found(letter));
    change.burn(letter.goods());
  }

  /** Notes that an import puts a letter back in the inbox, whatever has become of it. */
  public void restore(Change change, Letter letter) {
    mail.found(letter).restorers.add(change);
    change.mint(letter.goods());
  }

  /** Notes that a change names a profile's owners, and leaves its value as it is. */
  public void setOwnersOnly(Change change, ProfileId profile, Set<String> owners) {
    account(profile).ownersOnly.put(owners, change);
    mayStoreTemplate(profile);
  }

  /** Notes a call that may store the template as it is, as a session does. */
  public void mayStoreTemplate(ProfileId profile) {
    account(profile).mayHoldTemplate = true;
  }

  /** The gems of the revision with this stamp. */
  public long gemsAt(int stamp) {
    Revision revision = revisionAt(stamp);
    return (revision == null ? Wallet.TEMPLATE : revision.value).gems();
  }

  /** Whether a body has tried to take the letter. */
  public boolean mayBeIntercepted(Letter letter) {
    return !mail.found(letter).interceptors.isEmpty();
  }

  /** Whether the letter is known to be durable in its recipient. */
  public boolean isDelivered(Letter letter) {
    return mail.isDelivered(letter);
  }

  /** Notes a transaction's final outcome. */
  public void ended(Change change, Outcome outcome) {
    if (outcome instanceof Outcome.Committed) {
      apply(change);
      return;
    }
    deny(change, outcome instanceof Outcome.Aborted it ? it.reason().name() : "Duplicate");
    if (change.id != null) {
      ids.refused(change, outcome);
    }
  }

  /** Notes the answer to "has this id committed?". */
  public void lookedUp(String id, long askedAt, boolean committed) {
    if (committed) {
      ids.assertApplied(id, "'" + id + "' was looked up as committed", attempt -> true);
    } else {
      ids.requireUnused(id, askedAt, week, "'" + id + "' was not found");
    }
  }

  /** Notes that the change is durable. */
  public void apply(Change change) {
    if (change.isApplied()) {
      return;
    }
    change.appliedAt = now();
    requireNotBoth(change);
    if (!change.ran) {
      fail(Violation.Kind.FALSE_ANSWER, change + " succeeded, but its function never ran");
    }
    if (change.id != null) {
      ids.applied(change);
    }
    if (change.readReplacedValue()) {
      fail(Violation.Kind.STALE_PARTICIPANT, change + " relied on a value that had been replaced");
    }
    mail.applied(change);
    change.reads.stream().map(Change.Read::revision).filter(Objects::nonNull).forEach(this::prove);
    change.writes.forEach(this::prove);
  }

  /** Notes the promise that the change never applies. */
  public void deny(Change change, String answer) {
    change.denial = answer;
    requireNotBoth(change);
  }

  /** Notes what a load or a view returned; the template stands for "nothing". */
  public void observed(ProfileId profile, long askedAt, Wallet value) {
    Revision seen = identify(profile, value);
    if (seen != null) {
      if (seen.life.goneAt < askedAt) {
        fail(Violation.Kind.RESURRECTED, seen + " was read after its erasure or deletion");
      }
      prove(seen);
    }
    Account account = account(profile);
    Revision missed = account.missedBy(seen, askedAt);
    if (missed != null) {
      fail(Violation.Kind.STALE_READ, "read " + value + ", after " + missed + " was durable");
    }
    for (Revision.Life life : account.lives) {
      if (life.tipAt(askedAt) != null && account.mayHaveEnded(life, seen)) {
        life.goneAt = Math.min(life.goneAt, now());
        List<Revision> deletions = life.possibleDeletions();
        if (deletions.size() == 1 && !account.mayBeErasedSince(life.bornAt)) {
          prove(deletions.get(0));
        }
      }
    }
  }

  /** Notes that a value which has been observed was stored, and with these owners. */
  public void foundStored(ProfileId profile, Wallet value, Set<String> owners) {
    Account account = account(profile);
    Revision seen = revisionOf(value);
    if (seen == null && !account.mayHoldTemplate) {
      fail(Violation.Kind.CREATED_BY_ABORT, profile + " holds the template");
    }
    if (owners.equals(Revision.ownersOf(seen, account))) {
      return;
    }
    Change namer = account.ownersOnly.get(owners);
    if (namer == null) {
      fail(Violation.Kind.WRONG_OWNERS, profile + " had " + new TreeSet<>(owners) + " at " + value);
    } else {
      apply(namer);
    }
  }

  /** From now until {@link #erased}, the profile and its mail may vanish at any moment. */
  public void erasing(ProfileId profile) {
    Account account = account(profile);
    account.erasingSince = now();
    account.erasedUntil = NEVER;
  }

  /** From now on, nothing from before {@link #erasing} may be read. */
  public void erased(ProfileId profile) {
    Account account = account(profile);
    account.erasedUntil = now();
    account.erasedFrom = account.erasingSince;
    account.erasedAt = account.erasedUntil;
    for (Revision.Life life : account.lives) {
      if (life.bornAt < account.erasingSince) {
        life.goneAt = Math.min(life.goneAt, account.erasedUntil);
      }
    }
  }

  /** Whether a deletion of the profile is known to have applied. */
  public boolean wasDeleted(ProfileId profile) {
    return account(profile).lives.stream().anyMatch(it -> it.tip != null && it.tip.isDeletion());
  }

  /** Whether anyone has begun to erase the profile. */
  public boolean wasErased(ProfileId profile) {
    return account(profile).mayBeErasedSince(0);
  }

  /** More than a week passes, with no call running. */
  public void nextWeek() {
    week++;
  }

  /** From now on, the ids of earlier weeks may be forgotten. */
  public void pruning() {
    ids.pruning(week);
  }

  /** Checks the whole history, given each profile's value once all work has ended. */
  public void finish(Map<ProfileId, Wallet> last) {
    // Twice, since one profile's value may prove something that another's must then hold.
    for (int pass = 0; pass < 2; pass++) {
      last.forEach((profile, value) -> observed(profile, now(), value));
    }
    ids.finish();
    accounts.values().forEach(account -> account.lives.forEach(it -> requireWholeEnd(account, it)));
    Books books = new Books();
    for (Change change : changes) {
      if (change.isApplied()) {
        change.minted.forEach(books::minted);
        change.burned.forEach(books::found);
      }
    }
    mail.finish(books);
    last.forEach((profile, value) -> count(account(profile), value, books));
    if (!books.balance()) {
      fail(Violation.Kind.NOT_CONSERVED, books.toString());
    }
  }

  void fail(Violation.Kind kind, String detail) {
    onViolation.accept(new Violation(kind, detail));
  }

  @Nullable Revision revisionOf(Wallet value) {
    return revisionAt(value.stamp());
  }

  private @Nullable Revision revisionAt(int stamp) {
    return stamp < 1 || stamp > revisions.size() ? null : revisions.get(stamp - 1);
  }

  /** Of several deletions whose outcomes were never told, one must account for a life's end. */
  private void requireWholeEnd(Account account, Revision.Life life) {
    Revision tip = life.tip;
    if (tip != null
        && life.goneAt != NEVER
        && !tip.isDeletion()
        && !account.mayBeErasedSince(life.bornAt)
        && life.possibleDeletions().stream().noneMatch(it -> it.change.mayBeHidden())) {
      fail(Violation.Kind.NOT_CONSERVED, tip + " is gone, and no deletion of it applied in full");
    }
  }

  /** Each life began with the template's coins. An erased one took its goods with it. */
  private static void count(Account account, Wallet last, Books books) {
    books.minted(Wallet.TEMPLATE.goods());
    books.found(last.goods());
    for (Revision.Life life : account.lives) {
      if (life.tip != null && life.goneAt != NEVER) {
        books.minted(Wallet.TEMPLATE.goods());
        books.found(life.tip.value.goods());
      }
    }
  }

  private void prove(Revision revision) {
    if (revision.isDurable()) {
      return;
    }
    Revision tip = revision.life.tip;
    if (tip != null && !tip.leadsTo(revision)) {
      fail(Violation.Kind.FORKED_HISTORY, tip + " and " + revision + " are both durable");
    }
    revision.life.tip = revision;
    if (revision.isDeletion()) {
      revision.life.goneAt = Math.min(revision.life.goneAt, now());
    }
    List<Change> makers = new ArrayList<>();
    for (Revision step = revision; step != null && !step.isDurable(); step = step.parent) {
      step.durableAt = now();
      makers.add(step.change);
    }
    makers.forEach(this::apply);
  }

  private void requireNotBoth(Change change) {
    if (change.isApplied() && change.denial != null) {
      fail(Violation.Kind.DENIED_YET_APPLIED, change + " applied, but was " + change.denial);
    }
  }

  private @Nullable Revision identify(ProfileId profile, Wallet value) {
    Revision revision = revisionOf(value);
    boolean genuine =
        revision == null
            ? value.equals(Wallet.TEMPLATE)
            : value.equals(revision.value) && revision.account.id.equals(profile);
    if (!genuine) {
      fail(Violation.Kind.INVENTED_VALUE, profile + " held " + value + ", unlike " + revision);
    }
    return revision;
  }

  private Account account(ProfileId profile) {
    return accounts.computeIfAbsent(profile, Account::new);
  }
}
