package dev.escrow.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.simulation.model.Letter;
import dev.escrow.simulation.model.Model;
import dev.escrow.simulation.model.Wallet;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The export of one profile, as a person reads and edits it. Immutable. */
final class ExportFile {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final JsonNode root;

  private ExportFile(JsonNode root) {
    this.root = root;
  }

  static ExportFile parse(byte[] bytes) {
    try {
      return new ExportFile(JSON.readTree(bytes));
    } catch (IOException malformed) {
      throw new UncheckedIOException(malformed);
    }
  }

  InputStream open() throws IOException {
    return new ByteArrayInputStream(JSON.writeValueAsBytes(root));
  }

  boolean hasData() {
    return profile().has("data");
  }

  /** The release whose class fits the data. */
  Release release() {
    return Release.withMigrations(profile().path("migrations").size());
  }

  /** The data, or the template if there is none. */
  Wallet wallet(Model model) {
    return hasData()
        ? JSON.convertValue(profile().get("data"), release().walletClass).toModel(model)
        : Wallet.TEMPLATE;
  }

  Set<String> owners() {
    Set<String> owners = new HashSet<>();
    profile().path("owners").forEach(owner -> owners.add(owner.textValue()));
    return owners;
  }

  List<Letter> letters() {
    List<Letter> letters = new ArrayList<>();
    for (JsonNode shown : profile().path("inbox")) {
      boolean wrapped = shown.has("$message");
      JsonNode migrations = wrapped ? shown.get("$migrations") : profile().get("inboxMigrations");
      Release sender = Release.withMigrations(migrations.size());
      letters.add(
          JSON.convertValue(wrapped ? shown.get("$message") : shown, sender.letterClass).toModel());
    }
    return letters;
  }

  /** Whether neither the profile nor its inbox changed between the two exports. */
  boolean showsSameAs(ExportFile other) {
    return profile().path("revision").equals(other.profile().path("revision"))
        && profile().path("inboxRevision").equals(other.profile().path("inboxRevision"));
  }

  ExportFile with(Wallet wallet) {
    ExportFile edited = new ExportFile(root.deepCopy());
    ((ObjectNode) edited.profile()).set("data", JSON.valueToTree(release().toStored(wallet)));
    return edited;
  }

  ExportFile withoutFirstLetter() {
    ExportFile edited = new ExportFile(root.deepCopy());
    ((ArrayNode) edited.profile().get("inbox")).remove(0);
    return edited;
  }

  private JsonNode profile() {
    return root.path("profiles").path(0);
  }
}
