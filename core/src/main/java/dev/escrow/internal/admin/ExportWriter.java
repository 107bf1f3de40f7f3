package dev.escrow.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.escrow.Changes;
import dev.escrow.ProfileId;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.admin.PastProfile;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.history.Checkpoints;
import dev.escrow.internal.mail.Letter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;

/** Writes the export format, which {@link ExportReader} reads. One worker at a time. */
final class ExportWriter {
  static final int FORMAT = 1;

  private final JsonGenerator json;

  ExportWriter(OutputStream out) {
    try {
      json = Verbatim.legible(out);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  void begin(Instant now) throws IOException {
    json.writeStartObject();
    json.writeNumberField("format", FORMAT);
    json.writeStringField("exportedAt", now.toString());
    beginList("profiles");
  }

  /** Leaves the profile open for its histories. */
  void beginProfile(Stored profile, Stored inbox) throws IOException {
    json.writeStartObject();
    writeId(profile.address().id());
    writeTexts("owners", profile.owners());
    Document saved = profile.document();
    if (saved != null) {
      writeTexts("migrations", saved.migrations());
      json.writeStringField("revision", Revision.of(saved, profile.last()).text());
      if (saved.isJson()) {
        json.writeFieldName("data");
        Verbatim.write(saved.bytes(), json);
      } else {
        json.writeBinaryField("dataBase64", saved.bytes());
      }
    }
    Document mail = inbox.document();
    if (mail != null) {
      List<String> usual =
          Messages.usualMigrations(mail.letters(), saved == null ? List.of() : saved.migrations());
      json.writeStringField("inboxRevision", Revision.of(mail, inbox.last()).text());
      writeTexts("inboxMigrations", usual);
      beginList("inbox");
      for (Letter letter : mail.letters()) {
        Verbatim.write(Messages.show(letter, usual), json);
      }
      endList();
    }
  }

  void endProfile() throws IOException {
    json.writeEndObject();
  }

  void beginList(String name) throws IOException {
    json.writeArrayFieldStart(name);
  }

  void endList() throws IOException {
    json.writeEndArray();
  }

  void writeName(ProfileId id) throws IOException {
    json.writeStartObject();
    writeId(id);
    json.writeEndObject();
  }

  /** An export that may be handed to a player leaves out owners, and other people's changes. */
  void write(List<Recorded> records, boolean withOwners, Predicate<Entry.Member> withChanges)
      throws IOException {
    for (Recorded record : records) {
      LedgerEntry entry = record.describe();
      json.writeStartObject();
      json.writeStringField("time", entry.time().toString());
      json.writeStringField("kind", entry.kind().name());
      json.writeStringField("id", entry.id().orElse(null));
      json.writeStringField("memo", entry.memo().orElse(null));
      json.writeStringField("record", record.link().journal() + ":" + record.link().attempt());
      beginList("parties");
      for (int at = 0; at < entry.parties().size(); at++) {
        LedgerEntry.Party party = entry.parties().get(at);
        json.writeStartObject();
        if (party.profile().isPresent()) {
          writeId(party.profile().get());
        } else {
          json.writeBooleanField("erased", true);
        }
        if (party.inbox()) {
          json.writeBooleanField("inbox", true);
        }
        Entry.Member member = record.entry().members().get(at);
        if (member.event() != Entry.Event.NONE && withChanges.test(member)) {
          json.writeStringField("event", member.event().name());
        }
        if (withOwners && !party.owners().isEmpty()) {
          writeTexts("owners", party.owners());
        }
        if (party.changes().status() != Changes.Status.ABSENT && withChanges.test(member)) {
          json.writeFieldName("changes");
          ExportedChanges.write(party.changes(), json);
        }
        json.writeEndObject();
      }
      endList();
      json.writeEndObject();
    }
  }

  void write(ProfileId profile, Checkpoints.Past checkpoint) throws IOException {
    PastProfile past = StoredCheckpoints.describe(profile, checkpoint);
    json.writeStartObject();
    writeId(past.id());
    json.writeStringField("written", past.written().toString());
    writeTexts("migrations", past.migrations());
    if (past.json().isPresent()) {
      json.writeFieldName("data");
      Verbatim.write(past.json().get().getBytes(UTF_8), json);
    } else {
      json.writeBinaryField("dataBase64", checkpoint.data().array());
    }
    json.writeEndObject();
  }

  void end() throws IOException {
    endList();
    json.writeEndObject();
    json.writeRaw('\n');
    json.close();
  }

  private void writeId(ProfileId id) throws IOException {
    json.writeStringField("store", id.store());
    json.writeStringField("key", id.key());
  }

  private void writeTexts(String name, List<String> texts) throws IOException {
    beginList(name);
    for (String text : texts) {
      json.writeString(text);
    }
    endList();
  }
}
