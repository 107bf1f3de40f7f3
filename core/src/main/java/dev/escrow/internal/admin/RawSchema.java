package dev.escrow.internal.admin;

import dev.escrow.ProfileId;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.codec.Schema;
import dev.escrow.internal.profile.ProfileType;
import java.util.List;

/**
 * Takes any bytes and any migrations as they are, since the operator has none of the game's
 * classes.
 */
final class RawSchema implements Schema<RawSchema.Raw> {
  /** Stored bytes, with the migrations that they have had. */
  @SuppressWarnings("ArrayRecordComponent") // Two values are equal only if they share the array.
  record Raw(byte[] bytes, List<String> migrations) implements Checked<Raw> {
    @Override
    public Raw get() {
      return this;
    }
  }

  /** What a draft starts from if nothing is saved, or that is damaged. It is never stored. */
  static final Raw NOTHING = new Raw(new byte[0], List.of());

  static final ProfileType<Raw> SOURCE = new ProfileType<>(new RawSchema(), null, true, true, null);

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
