package dev.escrow.internal.codec;

import dev.escrow.ProfileId;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.internal.codec.frozen.Freezer;
import dev.escrow.internal.codec.json.Json;
import dev.escrow.internal.codec.json.JsonFormat;
import dev.escrow.internal.codec.json.Migrated;
import dev.escrow.internal.codec.json.Reading;
import dev.escrow.internal.codec.json.UnknownProperties;
import dev.escrow.internal.codec.value.Format;
import dev.escrow.internal.codec.value.Refusal;
import dev.escrow.internal.text.Texts;
import java.util.Arrays;
import java.util.List;

/** Puts a store's format, migrations, validators and limit together. */
final class StoreSchema<T> implements Schema<T> {
  private static final String STORED = "the stored data";

  private final Class<T> type;
  private final Format<T> format;
  private final Freezer freezer;
  private final boolean incremental;
  private final Migrations migrations;
  private final List<Validator<T>> validators;
  private final int maxBytes;
  private final Checked<T> template;

  StoreSchema(SchemaSettings<T> settings) {
    type = settings.type();
    format =
        settings.codec() != null
            ? new CodecFormat<>(settings.codec())
            : new JsonFormat<>(Json.of(settings.mapper()), type);
    freezer = Freezer.of(type);
    incremental = settings.codec() == null && settings.mapper() == null && freezer.isPlain();
    migrations = new Migrations(settings.migrations());
    validators = List.copyOf(settings.validators());
    maxBytes = settings.maxBytes();
    template = checkInFull(settings.template(), UnknownProperties.NONE, migrations.entries());
    migrations.requireJson(template);
  }

  @Override
  public Checked<T> template() {
    return template;
  }

  @Override
  public void checkMigrations(ProfileId profile, List<String> stored) {
    migrations.check(profile, STORED, stored);
  }

  @Override
  public Checked<T> open(ProfileId profile, byte[] stored, List<String> applied) {
    checkMigrations(profile, applied);
    return Refusal.reportedFor(profile, STORED, () -> open(stored, applied));
  }

  /** A lowered limit does not apply here: it must not lock out the players who are over it. */
  private Checked<T> open(byte[] asStored, List<String> applied) {
    byte[] stored = withLateAdditions(asStored, applied.size());
    boolean behind = migrations.isBehind(applied);
    byte[] migrated = migrations.apply(stored, applied.size());
    Reading<T> reading =
        format instanceof JsonFormat<T> json
            ? json.read(
                new Migrated(asStored, migrated, migrations.reruns(stored, applied.size())),
                template::bytes,
                behind,
                SchemaSettings.MAX_BYTES)
            : ((CodecFormat<T>) format).read(migrated, behind);
    return keep(
        reading,
        behind ? List.copyOf(applied) : migrations.entries(),
        SchemaSettings.MAX_BYTES,
        false);
  }

  /** The next migration may rely on every item having what the earlier ones added. */
  private byte[] withLateAdditions(byte[] stored, int applied) {
    return applied < migrations.entries().size() && format instanceof JsonFormat<T> json
        ? json.withLateAdditions(stored, migrations.first(applied).reruns(stored, applied))
        : stored;
  }

  @Override
  public byte[] upgrade(ProfileId profile, byte[] stored, List<String> from, List<String> to) {
    checkMigrations(profile, from);
    checkMigrations(profile, to);
    int known = migrations.entries().size();
    if (to.size() > Math.max(from.size(), known)) {
      throw new IncompatibleDataException(profile, "it has had a migration that this server lacks");
    }
    Migrations between = migrations.first(Math.min(to.size(), known));
    byte[] migrated =
        Refusal.reportedFor(
            profile,
            "the checkpoint",
            () ->
                between.apply(
                    to.size() > from.size() ? withLateAdditions(stored, from.size()) : stored,
                    from.size()));
    return to.size() == known ? completed(new Migrated(stored, migrated, List.of())) : migrated;
  }

  /** Data that does not decode stays as it is, since later changes may yet mend it. */
  private byte[] completed(Migrated source) {
    try {
      return format instanceof JsonFormat<T> json
          ? json.read(source, template::bytes, false, SchemaSettings.MAX_BYTES).bytes()
          : source.bytes();
    } catch (Refusal undecodable) {
      return source.bytes();
    }
  }

  @Override
  public Checked<T> accept(ProfileId profile, Checked<T> previous, T next) {
    return Refusal.reportedFor(profile, "the new value", () -> accept(previous, next));
  }

  private Checked<T> accept(Checked<T> previous, T next) {
    if (previous instanceof Frozen<T> frozen) {
      Freezer.Change<T> change = freezer.change(frozen.get(), next);
      if (change != null) {
        return change.value() == frozen.get() ? previous : acceptChange(frozen, change);
      }
    }
    UnknownProperties unknowns =
        previous instanceof Encoded<T> encoded ? encoded.unknowns() : UnknownProperties.NONE;
    Checked<T> checked = checkInFull(next, unknowns, previous.migrations());
    return Arrays.equals(checked.bytes(), previous.bytes()) ? previous : checked;
  }

  private Checked<T> acceptChange(Frozen<T> previous, Freezer.Change<T> change) {
    long sizeBound = previous.sizeBound() + change.growth();
    var next = new Frozen<>(change.value(), format, sizeBound, previous.migrations());
    next.requireWithin(maxBytes);
    validate(next.get());
    return next;
  }

  private Checked<T> checkInFull(T value, UnknownProperties unknowns, List<String> applied) {
    if (!type.isInstance(value)) {
      throw Refusal.invalid(value == null ? "is null" : "is not a " + type.getName());
    }
    byte[] bytes = format.encode(value, maxBytes);
    return keep(
        new Reading<>(format.readBack(value, bytes), bytes, unknowns), applied, maxBytes, true);
  }

  /** The value read is {@code unseen} if none of the game's code has had it, not even a getter. */
  private Checked<T> keep(Reading<T> reading, List<String> applied, int limit, boolean unseen) {
    byte[] known = reading.bytes();
    byte[] whole = reading.unknowns().restoredTo(known, limit);
    T frozen = freezer.freeze(reading.value());
    if (frozen == null) {
      validate(reading.value());
      return new Encoded<>(
          new Copies<>(format, known, unseen && validators.isEmpty() ? reading.value() : null),
          whole,
          reading.unknowns(),
          applied);
    }
    validate(frozen);
    return incremental && reading.unknowns().isEmpty()
        ? new Frozen<>(frozen, format, known, applied)
        : new Encoded<>(() -> frozen, whole, reading.unknowns(), applied);
  }

  private void validate(T value) {
    for (Validator<T> validator : validators) {
      boolean passed;
      try {
        passed = validator.check().test(value);
      } catch (Exception | AssertionError | StackOverflowError e) {
        throw Refusal.invalid(breaks(validator) + ", which threw " + e.getClass().getName())
            .because(e);
      }
      if (!passed) {
        throw Refusal.invalid(breaks(validator));
      }
    }
  }

  private static String breaks(Validator<?> validator) {
    return "fails the validator " + Texts.quote(validator.rule());
  }
}
