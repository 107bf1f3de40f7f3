package dev.escrow.observability;

import dev.escrow.Metrics;
import dev.escrow.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Keeps what core reports. For one thread, as in virtual time. */
final class Recorder implements Metrics {
  record Ended(Outcome outcome, Duration latency) {}

  record Attempt(String action, Duration latency, boolean succeeded) {}

  record OfStore<T>(String store, T value) {}

  final List<Ended> transactions = new ArrayList<>();
  final List<Attempt> attempts = new ArrayList<>();
  final List<String> retries = new ArrayList<>();
  final List<OfStore<Integer>> sizes = new ArrayList<>();
  final List<OfStore<Duration>> unsavedAges = new ArrayList<>();
  final List<OfStore<Duration>> lockWaits = new ArrayList<>();
  final List<String> takeovers = new ArrayList<>();

  @Override
  public void transactionEnded(Outcome outcome, Duration latency) {
    transactions.add(new Ended(outcome, latency));
  }

  @Override
  public void storageCalled(String action, Duration latency, boolean succeeded) {
    attempts.add(new Attempt(action, latency, succeeded));
  }

  @Override
  public void storageRetried(String action) {
    retries.add(action);
  }

  @Override
  public void profileWritten(String store, int bytes) {
    sizes.add(new OfStore<>(store, bytes));
  }

  @Override
  public void unsavedFor(String store, Duration age) {
    unsavedAges.add(new OfStore<>(store, age));
  }

  @Override
  public void lockAcquired(String store, Duration wait) {
    lockWaits.add(new OfStore<>(store, wait));
  }

  @Override
  public void lockTakenOver(String store) {
    takeovers.add(store);
  }
}
