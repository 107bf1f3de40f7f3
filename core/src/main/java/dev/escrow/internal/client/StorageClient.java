package dev.escrow.internal.client;

import static java.util.Objects.requireNonNull;

import dev.escrow.ProfileId;
import dev.escrow.Timings;
import dev.escrow.error.OutcomeUnknownException;
import dev.escrow.error.StorageFailedException;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.storage.StorageException;
import dev.escrow.storage.StorageException.Kind;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one retry loop. A plain sender gives up when its budget is spent. An insistent one only
 * reports that, and resends until it is answered or the server closes. Immutable.
 */
public final class StorageClient {
  private static final int LONGEST_PAUSE_IN_BASES = 10;

  private final Host host;
  private final @Nullable ProfileId subject;
  private final Timings budget;
  private final @Nullable Consumer<StorageFailedException> overdue;

  StorageClient(
      Host host,
      @Nullable ProfileId subject,
      Timings budget,
      @Nullable Consumer<StorageFailedException> overdue) {
    this.host = host;
    this.subject = subject;
    this.budget = budget;
    this.overdue = overdue;
  }

  /** A sender that tells {@code overdue}, once for each call, where this one would give up. */
  public StorageClient retryingForever(Consumer<StorageFailedException> overdue) {
    return new StorageClient(host, subject, budget, overdue);
  }

  /** Sends a call. Fails only with a {@link StorageFailedException}, which proves nothing. */
  public <R> CompletableFuture<R> send(StorageCall<R> call) {
    return new Delivery<>(call, false).start();
  }

  /**
   * Sends a call whose effect the caller must know. A {@link StorageFailedException} proves that it
   * never applies; any other way of giving up is an {@link OutcomeUnknownException}.
   */
  public <R> CompletableFuture<R> sendDecisive(StorageCall<R> call) {
    return new Delivery<>(call, true).start();
  }

  /** Reads a head, as {@link #send}. It also fails if the record is damaged or too new. */
  public CompletableFuture<Optional<Head>> readHead(Address address) {
    return send(StorageCall.read(address.headKey()))
        .thenApply(item -> item.map(stored -> Head.parse(address, stored)));
  }

  /** Reads a journal record, as {@link #readHead}. No winner means only "none so far". */
  public CompletableFuture<Optional<Journal>> readJournal(String partition) {
    return send(StorageCall.read(Journal.key(partition)))
        .thenApply(item -> item.map(stored -> Journal.parse(stored, subject)));
  }

  private final class Delivery<R> {
    private final StorageCall<R> call;
    private final boolean decisive;
    private final CompletableFuture<R> answer = new CompletableFuture<>();
    private long attempts;
    private boolean reported;

    Delivery(StorageCall<R> call, boolean decisive) {
      this.call = call;
      this.decisive = decisive;
    }

    CompletableFuture<R> start() {
      attempts++;
      host.gate()
          .send(call, budget.requestTimeout())
          .whenComplete(
              (value, failure) -> {
                if (failure == null) {
                  answer.complete(value);
                } else {
                  failed((StorageException) Futures.cause(failure));
                }
              });
      return answer;
    }

    private void failed(StorageException failure) {
      // An error on a resend is no answer: the first attempt may have applied, or still may.
      if (decisive && attempts == 1 && failure.kind() == Kind.REFUSED) {
        answer.completeExceptionally(described(failure));
        return;
      }
      boolean fatal = failure.kind() != Kind.RETRY;
      boolean spent = fatal || attempts >= budget.retryAttempts();
      boolean retriesForever =
          overdue != null && host.phase() != (fatal ? Host.Phase.CLOSING : Host.Phase.CLOSED);
      if (host.phase() == Host.Phase.CLOSED || (spent && !retriesForever)) {
        answer.completeExceptionally(decisive ? unknown(failure) : described(failure));
        return;
      }
      if (spent && !reported) {
        reported = true;
        requireNonNull(overdue).accept(described(failure));
      }
      host.monitor().report(metrics -> metrics.storageRetried(call.action()));
      host.loop().sleep(pause(fatal)).thenRun(this::start);
    }

    private Duration pause(boolean fatal) {
      long bases = fatal || attempts > 4 ? LONGEST_PAUSE_IN_BASES : 1L << (attempts - 1);
      return host.random().jitter(budget.retryBase().multipliedBy(bases), 0.5);
    }

    private StorageFailedException described(StorageException failure) {
      return new StorageFailedException(subject, problem(failure), failure);
    }

    private OutcomeUnknownException unknown(StorageException failure) {
      return new OutcomeUnknownException(
          subject, "it may have applied: " + problem(failure), failure);
    }

    private String problem(StorageException failure) {
      String tries = attempts == 1 ? "" : " after " + attempts + " attempts";
      return "a storage " + call.action() + " failed" + tries + ": " + failure.getMessage();
    }
  }
}
