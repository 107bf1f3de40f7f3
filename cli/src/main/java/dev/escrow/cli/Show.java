package dev.escrow.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.escrow.admin.PastProfile;
import dev.escrow.admin.Printable;
import dev.escrow.admin.ProfileStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "show", description = "Shows a profile's saved data, owners, lock and mail.")
final class Show extends Subcommand {
  @Mixin private final ProfileName profile = new ProfileName();

  @Option(
      names = "--at",
      converter = Moment.class,
      paramLabel = "TIME",
      description = "Show the newest checkpoint at or before a time, such as 2030-01-04T18:00Z.")
  private @Nullable Instant at;

  @Override
  Exit run() {
    if (at != null) {
      return showPast(at);
    }
    Optional<ProfileStatus> found = admin().show(profile.id()).join();
    if (found.isEmpty()) {
      return notFound("profile " + profile.id());
    }
    terminal().result(json(found.get()), lines(found.get()));
    return Exit.DONE;
  }

  private Exit showPast(Instant time) {
    PastProfile past = admin().viewAt(profile.id(), time).join().orElse(null);
    if (past == null) {
      return notFound("checkpoint of " + profile.id() + " at or before " + time);
    }
    ObjectNode json = Render.json(past.id()).put("written", past.written().toString());
    past.owners().forEach(json.putArray("owners")::add);
    past.migrations().forEach(json.putArray("migrations")::add);
    json.put("bytes", past.bytes()).putRawValue("data", new RawValue(past.json().orElse("null")));
    List<List<String>> rows =
        List.of(
            List.of("profile", past.id().toString()),
            List.of("written", past.written().toString()),
            List.of("owners", Render.texts(past.owners())),
            List.of("migrations", Render.texts(past.migrations())),
            List.of("data", past.bytes() + " bytes" + (past.json().isEmpty() ? ", not JSON" : "")));
    List<String> lines = new ArrayList<>(Terminal.table(rows));
    past.json().ifPresent(data -> Printable.indent(data).lines().forEach(lines::add));
    terminal().result(json, lines);
    return Exit.DONE;
  }

  private static ObjectNode json(ProfileStatus status) {
    ObjectNode json = Render.json(status.id());
    status.owners().forEach(json.putArray("owners")::add);
    status.migrations().forEach(json.putArray("migrations")::add);
    json.put("holder", status.holder().orElse(null))
        .put("session", status.session())
        .put("erasing", status.erasing())
        .put("deleted", status.deleted().map(Instant::toString).orElse(null))
        .put("bytes", status.bytes())
        .putRawValue("data", new RawValue(status.json().orElse("null")));
    status.mail().stream().map(RawValue::new).forEach(json.putArray("inbox")::addRawValue);
    return json;
  }

  private static List<String> lines(ProfileStatus status) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("profile", status.id() + (status.erasing() ? " (being erased)" : "")));
    status.deleted().ifPresent(time -> rows.add(List.of("deleted", time.toString())));
    rows.add(List.of("owners", Render.texts(status.owners())));
    rows.add(List.of("migrations", Render.texts(status.migrations())));
    String lock = status.session() ? "a session on " : "briefly, by ";
    rows.add(List.of("lock", status.holder().map(it -> lock + Printable.quote(it)).orElse("free")));
    status.mail().forEach(letter -> rows.add(List.of("mail", letter)));
    String size = status.bytes() + " bytes" + (status.json().isEmpty() ? ", not JSON" : "");
    rows.add(List.of("data", status.bytes() == 0 ? "none saved" : size));
    List<String> lines = new ArrayList<>(Terminal.table(rows));
    status.json().ifPresent(json -> Printable.indent(json).lines().forEach(lines::add));
    return lines;
  }
}
