package dev.escrow.error;

import dev.escrow.ProfileId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** The server closed without being sure that these profiles were saved. All others were. */
public final class UnsavedProfilesException extends EscrowException {
  private static final long serialVersionUID = 1;

  private final LinkedHashMap<ProfileId, Throwable> unsaved;

  public UnsavedProfilesException(Map<ProfileId, Throwable> unsaved) {
    super(null, "could not save " + unsaved.keySet(), unsaved.values().iterator().next());
    this.unsaved = new LinkedHashMap<>(unsaved);
  }

  /** Each profile, with what stopped its save. */
  public Map<ProfileId, Throwable> unsaved() {
    return Collections.unmodifiableMap(unsaved);
  }
}
