package dev.escrow.internal.codec;

import dev.escrow.ProfileId;
import java.util.List;

/**
 * Takes any bytes and any migrations as they are: for the operator, who has none of the game's
 * classes, and for a restore, which must open what those refuse.
 */
public final class RawSchema implements Schema<RawSchema.Raw> {
  /** Stored bytes, with the migrations that they have had. */
  @SuppressWarnings("ArrayRecordComponent") // Two values are equal only if they share the array.
  public record Raw(byte[] bytes, List<String> migrations) implements Checked<Raw> {
    @Override
    public Raw get() {
      return this;
    }
  }

  /** What a draft starts from if nothing is saved, or that is damaged. It is never stored. */
  public static final Raw NOTHING = new Raw(new byte[0], List.of());

  public static final RawSchema INSTANCE = new RawSchema();

  private RawSchema() {}

  @Override
  public Checked<Raw> template() {
    return NOTHING;
  }

  @Override
  public void checkMigrations(ProfileId profile, List<String> stored) {}

  @Override
  public Checked<Raw> open(ProfileId profile, byte[] stored, List<String> migrations) {
    return new Raw(stored, migrations);
  }

  @Override
  public Checked<Raw> accept(ProfileId profile, Checked<Raw> previous, Raw next) {
    return next;
  }
}
