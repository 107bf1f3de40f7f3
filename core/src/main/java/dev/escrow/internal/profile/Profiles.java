package dev.escrow.internal.profile;

import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.EventLoop;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes a server's {@link LockedProfile}s. A shared one exists only while it is in use. */
public final class Profiles {
  private final EventLoop loop;
  private final StorageClient client;
  private final Callbacks callbacks;
  private final ProfileOpener opener;
  private final Map<Address, LockedProfile<?>> shared = new HashMap<>();

  public Profiles(EventLoop loop, StorageClient client, Callbacks callbacks, ProfileOpener opener) {
    this.loop = loop;
    this.client = client;
    this.callbacks = callbacks;
    this.opener = opener;
  }

  /** The profile of a session that has just taken its lock. */
  public <T> LockedProfile<T> session(
      StoredProfile<T> opened, ProfileType<T> type, LockedProfile.Listener listener) {
    LockedProfile<T> profile =
        new LockedProfile<>(
            loop, client, callbacks, opener, opened.address(), type, true, listener);
    profile.start(opened);
    return profile;
  }

  /**
   * Starts a transaction's part in a shared profile. Any thread.
   *
   * @param owners replaces the stored owners if the transaction commits, unless null
   */
  public <T> Participation<T> enlistShared(
      Address address,
      ProfileType<T> type,
      @Nullable List<String> owners,
      Participation.Patience patience) {
    return new Participation<>(
        address, type, () -> shared(address, type), Participation.NO_HOLD, owners, patience);
  }

  @SuppressWarnings("unchecked") // An address has one store, and so one type.
  private <T> LockedProfile<T> shared(Address address, ProfileType<T> type) {
    LockedProfile.Listener forget =
        new LockedProfile.Listener() {
          @Override
          public void idle() {
            shared.remove(address);
          }
        };
    return (LockedProfile<T>)
        shared.computeIfAbsent(
            address,
            absent ->
                new LockedProfile<>(loop, client, callbacks, opener, address, type, false, forget));
  }
}
