package dev.escrow.internal.admin;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.ProfileId;
import dev.escrow.admin.Owner;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.format.Payload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The profiles that one erasure may touch. Immutable.
 *
 * @param ownership null if one profile is erased, whoever owns it
 * @param seen how a plan saw each profile; null if there is no plan, and any state will do
 */
record ErasureScope(
    Set<ProfileId> profiles, @Nullable Ownership ownership, @Nullable Map<ProfileId, State> seen) {
  /** What an operator confirms of a profile. Of one that only loses an owner, that is just that. */
  record State(boolean shared, List<String> owners, @Nullable Link last, @Nullable Payload data) {
    private static final State SHARED = new State(true, List.of(), null, null);
    private static final State NOTHING = new State(false, List.of(), null, null);
  }

  static ErasureScope of(ProfileId profile) {
    return new ErasureScope(Set.of(profile), null, null);
  }

  static CompletableFuture<ErasureScope> of(Job job, Owner owner) {
    return Ownership.find(job, owner).thenApply(it -> new ErasureScope(it.profiles(), it, null));
  }

  /** This scope, for the profiles only as they are now. */
  CompletableFuture<ErasureScope> pinned(Job job) {
    return states(job).thenApply(states -> new ErasureScope(profiles, ownership, states));
  }

  /** The profiles that are no longer as planned. One that is erased by now has nothing to lose. */
  CompletableFuture<List<ProfileId>> changed(Job job) {
    Map<ProfileId, State> planned = seen;
    if (planned == null) {
      return completedFuture(List.of());
    }
    return states(job)
        .thenApply(
            now ->
                profiles.stream()
                    .filter(id -> !State.NOTHING.equals(now.get(id)))
                    .filter(id -> !Objects.equals(now.get(id), planned.get(id)))
                    .toList());
  }

  /** Whether the plan, if there is one, saw the profile as having other owners or not likewise. */
  boolean allows(ProfileId id, boolean shared) {
    return seen == null || requireNonNull(seen.get(id)).shared == shared;
  }

  private CompletableFuture<Map<ProfileId, State>> states(Job job) {
    Heads heads = new Heads(job);
    Map<ProfileId, State> states = new HashMap<>();
    return job.each(
            profiles,
            id ->
                heads
                    .readResolved(Address.profile(id))
                    .thenAccept(
                        head -> states.put(id, head.map(this::stateOf).orElse(State.NOTHING))))
        .thenApply(read -> states);
  }

  private State stateOf(Head head) {
    Content content = head.content();
    if (content.data() == null) {
      return State.NOTHING;
    }
    return ownership != null
            && content.owners().size() > 1
            && content.owners().contains(ownership.owner())
        ? State.SHARED
        : new State(false, content.owners(), content.last(), content.data());
  }
}
