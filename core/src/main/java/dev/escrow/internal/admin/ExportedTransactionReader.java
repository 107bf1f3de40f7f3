package dev.escrow.internal.admin;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonToken;
import dev.escrow.Changes;
import dev.escrow.ProfileId;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.internal.diff.ChangeLog;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.format.Restoration;
import dev.escrow.internal.profile.Owners;
import dev.escrow.internal.text.Texts;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one transaction of an export, whose fields may come in any order. One thread. */
record ExportedTransactionReader(ExportTokens tokens) {
  /**
   * A transaction as the file gives it.
   *
   * @param link null if release 0.1.0 exported it after an erasure had removed its id
   */
  record Read(@Nullable Link link, Entry entry) {
    Optional<Recorded> recorded() {
      return Optional.ofNullable(link).map(it -> new Recorded(it, entry));
    }
  }

  private static final Pattern RECORD =
      Pattern.compile("((?:tx|receipt|undo)#[\\w-]{24}):([\\w-]{1,64})");

  private record Party(LedgerEntry.Party shown, Entry.Event event) {}

  Read read() throws IOException {
    tokens.expect(JsonToken.START_OBJECT, "a transaction in { }");
    JsonLocation start = tokens.location();
    List<Party> parties = List.of();
    Instant time = null;
    LedgerEntry.Kind kind = null;
    String id = null;
    String memo = null;
    Link link = null;
    for (String field; (field = tokens.nextField()) != null; ) {
      switch (field) {
        case "time" -> time = readTime();
        case "kind" -> kind = readOneOf(LedgerEntry.Kind.values(), "kind");
        case "id" -> id = readText("id");
        case "memo" -> memo = readText("memo");
        case "record" -> link = readLink();
        case "parties" -> parties = tokens.list("a list of parties", this::readParty);
        default -> throw tokens.bad("a transaction has no field " + Texts.quote(field));
      }
    }

    Instant when = ExportTokens.required(time, "transaction", "time", start);
    LedgerEntry.Kind what = ExportTokens.required(kind, "transaction", "kind", start);
    List<Entry.Member> members = parties.stream().map(party -> memberOf(party, what)).toList();
    // Checkpoints stay in their table, so no replay here will need to know more of a restore.
    Restoration restoration = what == LedgerEntry.Kind.RESTORE ? new Restoration(when, true) : null;
    Entry entry =
        new Entry(id, when, memo, members, what == LedgerEntry.Kind.IMPORT, true, restoration);
    if (link != null || id == null) {
      return new Read(link, entry);
    }
    // Release 0.1.0 did not export the attempt. Any will do that is the same in each history.
    String journal =
        what == LedgerEntry.Kind.RECEIPT
            ? Journal.partitionOfReceipt(id)
            : Journal.partitionOfTransaction(id);
    return new Read(new Link(journal, "copy-" + when.toEpochMilli()), entry);
  }

  /** The game cannot name an inbox, so in its own transactions an inbox was only mailed to. */
  private static Entry.Member memberOf(Party read, LedgerEntry.Kind kind) {
    LedgerEntry.Party party = read.shown();
    boolean byGame = kind == LedgerEntry.Kind.TRANSACTION || kind == LedgerEntry.Kind.RECEIPT;
    Address address = party.profile().map(id -> new Address(id, party.inbox())).orElse(null);
    return new Entry.Member(
        address,
        !(byGame && party.inbox()),
        party.owners(),
        null,
        ChangeLog.of(party.changes()),
        read.event());
  }

  private Party readParty() throws IOException {
    tokens.expect(JsonToken.START_OBJECT, "a party in { }");
    JsonLocation start = tokens.location();
    String store = null;
    String key = null;
    boolean erased = false;
    boolean inbox = false;
    Entry.Event event = Entry.Event.NONE;
    List<String> owners = List.of();
    Changes changes = ChangeLog.ABSENT.read();
    for (String field; (field = tokens.nextField()) != null; ) {
      switch (field) {
        case "store" -> store = Texts.requireName(tokens.text(), "store");
        case "key" -> key = Texts.requireKey(tokens.text(), "key");
        case "erased" -> erased = tokens.flag();
        case "event" -> event = readOneOf(Entry.Event.values(), "event");
        case "inbox" -> inbox = tokens.flag();
        case "owners" -> owners = Owners.checked(Set.copyOf(tokens.keys("owner")));
        case "changes" -> changes = ExportedChanges.read(tokens);
        default -> throw tokens.bad("a party has no field " + Texts.quote(field));
      }
    }
    if (erased) {
      return new Party(
          new LedgerEntry.Party(Optional.empty(), inbox, List.of(), ChangeLog.ABSENT.read()),
          Entry.Event.NONE);
    }
    ProfileId profile =
        new ProfileId(
            ExportTokens.required(store, "party", "store", start),
            ExportTokens.required(key, "party", "key", start));
    return new Party(new LedgerEntry.Party(Optional.of(profile), inbox, owners, changes), event);
  }

  private Instant readTime() throws IOException {
    try {
      long millis = Instant.parse(tokens.text()).toEpochMilli();
      if (millis >= 0) {
        return Instant.ofEpochMilli(millis);
      }
    } catch (DateTimeException | ArithmeticException malformed) {
      // It gets the same message as a time before 1970.
    }
    throw tokens.bad("expected a time such as 2030-01-04T18:22:07Z");
  }

  private <E> E readOneOf(E[] constants, String what) throws IOException {
    String name = tokens.text();
    return Stream.of(constants)
        .filter(known -> known.toString().equals(name))
        .findAny()
        .orElseThrow(() -> tokens.bad("no transaction has the " + what + " " + Texts.quote(name)));
  }

  private @Nullable String readText(String what) throws IOException {
    String text = tokens.textOrNull();
    return text == null || text.isEmpty() ? text : Texts.requireKey(text, what);
  }

  private Link readLink() throws IOException {
    var parts = RECORD.matcher(tokens.text());
    if (!parts.matches()) {
      throw tokens.bad("this is not a record that an export names");
    }
    return new Link(parts.group(1), parts.group(2));
  }
}
