package dev.escrow.internal.codec.json;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.escrow.internal.codec.value.DeepEquality;
import dev.escrow.internal.codec.value.Format;
import dev.escrow.internal.codec.value.Refusal;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One class as JSON. */
public final class JsonFormat<T> implements Format<T> {
  private final Json json;
  private final JavaType type;
  private final Json.Binding binding;

  /** Binds a class to a mapper, and refuses one that shows that it cannot be stored. */
  public JsonFormat(Json json, Class<T> type) {
    this.json = json;
    this.type = json.typeOf(type);
    json.requireStorable(this.type);
    this.binding = json.bind(this.type);
  }

  @Override
  public byte[] encode(T value, int limit) {
    return binding.write(value, limit);
  }

  @Override
  @SuppressWarnings("unchecked") // The binding is for T.
  public T decode(byte[] bytes) {
    return (T) binding.read(bytes, Refusal::invalid);
  }

  @Override
  public DeepEquality equality() {
    return json.equality();
  }

  /**
   * Reads JSON that any version of the game may have written, and loses none of it.
   *
   * @param template gives the encoding from which missing properties come, if there is one
   * @param newerIsCompatible whether unknown properties may be set aside
   */
  @SuppressWarnings("unchecked") // The binding is for T.
  public Reading<T> read(
      Migrated source, @Nullable Supplier<byte[]> template, boolean newerIsCompatible, int limit) {
    byte[] stored = source.bytes();
    Reading<T> verbatim = readVerbatim(stored);
    if (verbatim != null) {
      requireFinite(verbatim.value());
      return verbatim;
    }
    JsonNode tree = json.parse(stored);
    JsonNode defaults = template == null ? MissingNode.getInstance() : json.parse(template.get());
    UnknownProperties unknowns =
        new TreeAlignment(json, source, type, newerIsCompatible).fit(tree, defaults);
    T value = (T) binding.read(json.print(tree, Integer.MAX_VALUE), Refusal::incompatible);
    byte[] bytes = encode(value, limit);
    T copy = readBack(value, bytes);
    JsonNode rewritten = json.parse(bytes);
    LossCheck.requireNone(json, source, tree, rewritten, type);
    return new Reading<>(copy, bytes, unknowns.labelledAs(rewritten));
  }

  /** Gives the objects that an older server added what these {@link Migrated reruns} give them. */
  public byte[] withLateAdditions(byte[] stored, List<Supplier<byte[]>> reruns) {
    if (reruns.isEmpty()) {
      return stored;
    }
    JsonNode tree = json.parse(stored);
    new LateAdditions(
            json.layouts(), json.layouts().repeatedIn(type), new Migrated(stored, stored, reruns))
        .addTo(tree, type, List.of(), false);
    return json.print(tree, Integer.MAX_VALUE);
  }

  /** The usual case: a value that encodes to the very bytes it came from has lost nothing. */
  private @Nullable Reading<T> readVerbatim(byte[] stored) {
    try {
      T value = decode(stored);
      byte[] bytes = encode(value, stored.length);
      return Arrays.equals(bytes, stored)
          ? new Reading<>(value, stored, UnknownProperties.NONE)
          : null;
    } catch (Refusal needsTheTree) {
      return null;
    }
  }
}
