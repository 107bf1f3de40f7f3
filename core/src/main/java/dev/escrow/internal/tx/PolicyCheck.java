package dev.escrow.internal.tx;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.AbortReason;
import dev.escrow.Policy;
import dev.escrow.ProfileId;
import dev.escrow.Timings;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.profile.ProfileReader;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.text.Texts;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Holds a paid transaction's owners to the game's {@link Policy}, if it has one. */
record PolicyCheck(EventLoop loop, StorageClient client, @Nullable Policy policy) {

  /** Throws unless every owner is allowed. Workers only. */
  void require(ProfileId profile, List<String> owners) {
    if (policy == null) {
      return;
    }
    for (String owner : owners) {
      Policy.Verdict verdict;
      Throwable cause = null;
      try {
        verdict = policy.paidTrading(owner);
      } catch (Throwable failure) {
        verdict = Policy.Verdict.UNKNOWN;
        cause = failure;
      }
      if (verdict != Policy.Verdict.ALLOWED) {
        String problem = "paid trading is " + verdict + " for its owner " + Texts.quote(owner);
        throw new AbortException(AbortReason.POLICY_RESTRICTED, profile, problem, cause);
      }
    }
  }

  /** Checks a recipient's owners too, or mail would be a way around the policy. */
  CompletableFuture<Void> requireOfRecipient(ProfileId recipient, Timings timings) {
    if (policy == null) {
      return Futures.done();
    }
    Address address = Address.profile(recipient);
    return client
        .about(recipient)
        .withBudget(timings)
        .readHead(address)
        .thenCompose(
            head ->
                head.isEmpty()
                    ? completedFuture(Content.EMPTY)
                    : new ProfileReader(loop, client, address)
                        .resolve(head.get())
                        .thenApply(Head::content))
        .thenCompose(
            content -> loop.perform(() -> require(recipient, content.ownersOrDefault(address))));
  }
}
