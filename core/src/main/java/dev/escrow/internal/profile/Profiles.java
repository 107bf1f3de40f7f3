package dev.escrow.internal.profile;

import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.EventLoop;
import java.util.HashMap;
import java.util.Map;

/** Makes a server's {@link LockedProfile}s. A shared one exists only while it is in use. */
public final class Profiles {
  private final EventLoop loop;
  private final StorageClient client;
  private final Callbacks callbacks;
  private final ProfileOpener opener;
  private final Map<Address, LockedProfile<?>> shared = new HashMap<>();

  /** The sessions that a shared handle on this server joins directly. */
  private final Map<Address, LockedProfile<?>> lending = new HashMap<>();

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
    if (type.lends()) {
      lending.put(opened.address(), profile);
      opened.heldLock().handle().ended().thenRun(() -> lending.remove(opened.address(), profile));
    }
    return profile;
  }

  /** Starts a transaction's part in a shared profile. Any thread. */
  public <T> Participation<T> enlistShared(
      Address address, ProfileType<T> type, Participation.Terms terms) {
    return new Participation<>(
        address, type, () -> shared(address, type), Participation.NO_HOLD, terms);
  }

  /**
   * As {@link #enlistShared}, under another type than the store's own. It joins none of this
   * server's queues, and so takes the lock as another server would. Any thread.
   */
  public <T> Participation<T> enlistApart(Address address, ProfileType<T> type) {
    LockedProfile<T> profile =
        new LockedProfile<>(
            loop, client, callbacks, opener, address, type, false, new LockedProfile.Listener() {});
    return new Participation<>(
        address, type, () -> profile, Participation.NO_HOLD, Participation.Terms.ORDINARY);
  }

  @SuppressWarnings("unchecked") // An address has one store, and so one type.
  private <T> LockedProfile<T> shared(Address address, ProfileType<T> type) {
    LockedProfile<?> session = lending.get(address);
    if (session != null && !session.live().isClosed()) {
      return (LockedProfile<T>) session;
    }
    LockedProfile.Listener forget =
        new LockedProfile.Listener() {
          @Override
          public void idle() {
            // A timer of a profile that is already forgotten must not remove its successor.
            shared.computeIfPresent(address, (same, current) -> current.isIdle() ? null : current);
          }
        };
    return (LockedProfile<T>)
        shared.computeIfAbsent(
            address,
            absent ->
                new LockedProfile<>(loop, client, callbacks, opener, address, type, false, forget));
  }
}
