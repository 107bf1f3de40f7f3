package dev.escrow.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.ProfileId;
import dev.escrow.admin.PastProfile;
import dev.escrow.error.CorruptDataException;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Checkpoint;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.HistoryStamp;
import dev.escrow.internal.history.Checkpoints;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Version;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What an operator does with checkpoints: shows, expires and erases them. */
final class StoredCheckpoints {
  private final Job job;

  StoredCheckpoints(Job job) {
    this.job = job;
  }

  CompletableFuture<Optional<PastProfile>> viewAt(ProfileId profile, Instant time) {
    return readerOf(profile)
        .at(time)
        .thenCompose(
            found ->
                job.loop()
                    .work(
                        () -> Optional.ofNullable(found.past()).map(it -> describe(profile, it))));
  }

  /** The checkpoints among some items, without their parts. */
  static List<Checkpoint> among(List<Item> items) {
    return items.stream()
        .filter(item -> item.key().sort().startsWith(Checkpoint.PREFIX))
        .flatMap(
            item -> Checkpoint.profileOf(item.key()).map(id -> Checkpoint.parse(id, item)).stream())
        .toList();
  }

  /** The checkpoint's value, unless it is a late copy of a profile that was erased. */
  CompletableFuture<Optional<Checkpoints.Past>> readUnlessErased(Checkpoint checkpoint) {
    return new Heads(job)
        .read(Address.profile(checkpoint.profile()))
        .thenCompose(
            head -> {
              Content now = head.map(Head::content).orElse(Content.EMPTY);
              boolean current =
                  now.history() == null
                      ? now.data() != null
                      : now.history().era() == checkpoint.era();
              return current
                  ? readerOf(checkpoint.profile()).read(checkpoint)
                  : completedFuture(Optional.empty());
            });
  }

  /** Deletes what has expired in a page of a scan, or can never be read. Counts the checkpoints. */
  CompletableFuture<Long> prune(List<Item> page) {
    Map<ProfileId, List<Item>> byProfile = new LinkedHashMap<>();
    for (Item item : page) {
      Checkpoint.profileOf(item.key())
          .ifPresent(id -> byProfile.computeIfAbsent(id, any -> new ArrayList<>()).add(item));
    }
    List<Item> garbage = new ArrayList<>();
    return job.each(
            byProfile.entrySet(),
            its -> garbageAmong(its.getKey(), its.getValue()).thenAccept(garbage::addAll))
        .thenCompose(found -> job.each(garbage, item -> job.send(StorageCall.delete(item))))
        .thenApply(
            deleted ->
                garbage.stream()
                    .filter(it -> it.key().sort().startsWith(Checkpoint.PREFIX))
                    .count());
  }

  /**
   * Removes an owner from a checkpoint of a profile that stays. One that was theirs alone goes, its
   * parts first, so that a second run finds whatever is left.
   */
  CompletableFuture<Void> disown(ProfileId profile, Item item, Ownership ownership) {
    if (!item.key().sort().startsWith(Checkpoint.PREFIX)) {
      return Futures.done();
    }
    Checkpoint checkpoint = Checkpoint.parse(profile, item);
    if (!ownership.covers(profile, checkpoint.owners())) {
      return Futures.done();
    }
    Version version = item.version();
    List<String> others =
        checkpoint.owners().stream().filter(it -> !it.equals(ownership.owner())).toList();
    CompletableFuture<Boolean> changed =
        others.isEmpty()
            ? job.each(
                    IntStream.range(0, checkpoint.parts()).mapToObj(checkpoint::partKey).toList(),
                    part -> job.send(StorageCall.delete(part, new Version(version.epoch(), 0))))
                .thenCompose(deleted -> job.send(StorageCall.delete(item)))
            : job.send(
                StorageCall.write(
                    checkpoint
                        .withOwners(others)
                        .toItem(new Version(version.epoch(), version.sequence() + 1)),
                    Condition.exactly(version)));
    return changed.thenCompose(
        done -> done ? Futures.done() : disownAgain(profile, item.key(), ownership));
  }

  /** Another erasure has changed it meanwhile, or this one's own earlier try. */
  private CompletableFuture<Void> disownAgain(ProfileId profile, Key key, Ownership ownership) {
    return job.send(StorageCall.read(key))
        .thenCompose(
            now -> Futures.forAll(now.stream().toList(), it -> disown(profile, it, ownership)));
  }

  /** The checkpoints of a head that is unreadable stay, since they may be all that is left. */
  private CompletableFuture<List<Item>> garbageAmong(ProfileId profile, List<Item> items) {
    return new Heads(job)
        .read(Address.profile(profile))
        .thenApply(head -> items.stream().filter(it -> isGarbage(it, head.orElse(null))).toList())
        .exceptionallyCompose(
            failure ->
                Futures.cause(failure) instanceof CorruptDataException
                    ? completedFuture(items.stream().filter(it -> hasExpired(it)).toList())
                    : failedFuture(failure));
  }

  /**
   * The head was read after the item. An era's first checkpoint comes before the head that names
   * the era, so another era is over only once its writer's epoch is.
   */
  private boolean isGarbage(Item item, @Nullable Head head) {
    if (head == null || hasExpired(item)) {
      return expiryOf(item).isPresent();
    }
    HistoryStamp stamp = head.content().history();
    return head.version().epoch() > item.version().epoch()
        && expiryOf(item).filter(it -> stamp == null || stamp.era() != it.era()).isPresent();
  }

  private boolean hasExpired(Item item) {
    return expiryOf(item).filter(it -> it.time().isBefore(job.now())).isPresent();
  }

  private static Optional<Checkpoint.Expiry> expiryOf(Item item) {
    try {
      return Optional.of(Checkpoint.Expiry.parse(item));
    } catch (CorruptDataException | IncompatibleDataException unreadable) {
      return Optional.empty();
    }
  }

  private Checkpoints readerOf(ProfileId profile) {
    return new Checkpoints(job.loop(), job.client(profile), profile);
  }

  /** Workers only. */
  static PastProfile describe(ProfileId profile, Checkpoints.Past past) {
    return new PastProfile(
        profile,
        past.written(),
        past.owners(),
        past.migrations(),
        past.data().size(),
        Verbatim.compact(past.data().array()).map(json -> new String(json, UTF_8)));
  }
}
