package dev.escrow.internal.mail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.AbortReason;
import dev.escrow.MailRefusal;
import dev.escrow.Mailbox;
import dev.escrow.Outcome;
import dev.escrow.ProfileId;
import dev.escrow.ProfileStore;
import dev.escrow.Result;
import dev.escrow.SharedProfile;
import dev.escrow.Timings;
import dev.escrow.error.ProfileNotFoundException;
import dev.escrow.error.TooLargeException;
import dev.escrow.internal.client.Priority;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.codec.MessageCodec;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.lock.LockManager;
import dev.escrow.internal.profile.Participation;
import dev.escrow.internal.profile.ProfileReader;
import dev.escrow.internal.profile.ProfileType;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.Notifier;
import dev.escrow.internal.shared.SharedProfiles;
import dev.escrow.internal.text.Redaction;
import dev.escrow.internal.tx.AbortException;
import dev.escrow.internal.tx.Draft;
import dev.escrow.internal.tx.ProfileHandle;
import dev.escrow.internal.tx.Recipients;
import dev.escrow.internal.tx.TransactionManager;
import dev.escrow.internal.tx.TransactionPlan;
import dev.escrow.internal.tx.TransactionSetup;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One store's mail: how a message reaches an inbox, and what it does to a profile. Any thread. */
public final class Mailroom<T, M> implements Recipients {
  private static final Logger LOG = LoggerFactory.getLogger(Mailroom.class);

  private final EventLoop loop;
  private final StorageClient client;
  private final Callbacks callbacks;
  private final SharedProfiles shared;
  private final LockManager locks;
  private final Settings<T, M> settings;
  private final Notifier notifier;
  private final ProfileType<Inbox> inboxes;

  /** What the game has said about a store's mail. */
  public record Settings<T, M>(
      Class<M> type,
      MessageCodec<M> codec,
      BiFunction<T, M, T> handler,
      List<Consumer<MailRefusal>> onRefused,
      boolean recordsChanges) {}

  /**
   * What one claim did.
   *
   * @param refused the messages that stay, with the reason for each
   */
  record Claimed(int applied, Map<Letter, Throwable> refused) {}

  public Mailroom(
      EventLoop loop,
      StorageClient client,
      Callbacks callbacks,
      SharedProfiles shared,
      LockManager locks,
      Settings<T, M> settings) {
    this.loop = loop;
    this.client = client;
    this.callbacks = callbacks;
    this.shared = shared;
    this.locks = locks;
    this.settings = settings;
    this.inboxes = new ProfileType<>(InboxSchema.INSTANCE, null, settings.recordsChanges);
    this.notifier = new Notifier(callbacks, "mail");
  }

  /** As {@link ProfileStore#inbox}. */
  @SuppressWarnings("unchecked") // The types have just been compared.
  public <N> Mailbox<N> mailbox(ProfileId owner, Class<N> type) {
    if (!type.equals(settings.type)) {
      throw wrongType(owner, type);
    }
    return (Mailbox<N>) new OpenInbox<>(this, owner);
  }

  @Override
  public Delivery<Inbox> address(ProfileId recipient, Object message, boolean mustExist) {
    if (!settings.type.isInstance(requireNonNull(message, "message"))) {
      throw wrongType(recipient, message.getClass());
    }
    Letter letter =
        new Letter(
            settings.codec.encode(recipient, settings.type.cast(message)),
            settings.codec.migrations());
    int size = letter.json().getBytes(UTF_8).length;
    if (size > Inbox.MAX_LETTER_BYTES) {
      throw new TooLargeException(recipient, "a message", size, Inbox.MAX_LETTER_BYTES);
    }
    return new Delivery<>(
        inboxOf(recipient),
        inbox -> inbox.set(inbox.get().plus(recipient, letter)),
        true,
        () -> mustExist ? requireExists(recipient) : Futures.done(),
        () -> locks.notifyOfMail(recipient));
  }

  @Override
  public Delivery<Inbox> closure(ProfileId recipient) {
    return Delivery.removal(
        inboxOf(recipient),
        inbox -> {
          if (!inbox.get().letters().isEmpty()) {
            throw new AbortException(
                AbortReason.INBOX_NOT_EMPTY, recipient, "mail is waiting for it", null);
          }
          inbox.delete();
        });
  }

  @Override
  public CompletableFuture<Outcome> send(SharedProfile<?> recipient, String id, Object message) {
    ProfileHandle<Inbox> inbox = inboxOf(recipient.id());
    return new TransactionSetup(
            transactions(), List.of(inbox), ((ProfileHandle<?>) recipient).timings())
        .id(id)
        .paid(false)
        .run(tx -> tx.send(recipient, message));
  }

  @Override
  public CompletableFuture<Integer> claim(ProfileHandle<?> recipient) {
    ProfileId id = recipient.id();
    return callbacks.serve(
        "claimMail",
        () ->
            waiting(id)
                .thenCompose(
                    letters ->
                        letters.isEmpty()
                            ? completedFuture(null)
                            : claim(recipient, inboxOf(id).enlist(), recipient.timings()))
                .thenApply(
                    result -> {
                      if (result != null && result.outcome() instanceof Outcome.Aborted aborted) {
                        throw new CompletionException(AbortException.failureOf(id, aborted));
                      }
                      Claimed claimed =
                          result == null ? new Claimed(0, Map.of()) : result.value().orElseThrow();
                      claimed.refused.forEach((letter, cause) -> reportRefused(id, letter, cause));
                      return claimed.applied;
                    }));
  }

  /** Moves the inbox's messages into the profile, in one transaction over both. On the loop. */
  CompletableFuture<Result<Claimed>> claim(
      ProfileHandle<?> recipient, Participation<Inbox> inbox, Timings timings) {
    return callbacks
        .runOnWorker(recipient::enlist)
        .thenCompose(
            profile -> {
              Map<Object, Participation<?>> parties = new LinkedHashMap<>();
              parties.put(recipient.identity(), profile);
              parties.put(inbox.address(), inbox);
              return transactions()
                  .run(
                      TransactionPlan.internal(
                          parties,
                          null,
                          timings,
                          drafts ->
                              apply(
                                  recipient.id(),
                                  drafts.draftOf(inbox.address()),
                                  drafts.draftOf(recipient.identity()))));
            });
  }

  /** Reads an inbox without its lock. On the loop. */
  CompletableFuture<List<Letter>> waiting(ProfileId recipient) {
    return new ProfileReader(loop, client, Address.inboxOf(recipient))
        .view(InboxSchema.INSTANCE, callbacks)
        .thenApply(view -> view.map(it -> it.value().letters()).orElse(List.of()));
  }

  void reportRefused(ProfileId recipient, Letter letter, Throwable cause) {
    LOG.warn(
        "{}: a message was refused, and stays in the inbox", recipient, Redaction.forLog(cause));
    notifier.tell(
        "mail refused",
        settings.onRefused,
        listener -> listener.accept(new MailRefusal(recipient, letter.json(), cause)));
  }

  /** An inbox is a shared profile. */
  ProfileHandle<Inbox> inboxOf(ProfileId recipient) {
    return shared.handle(Address.inboxOf(recipient), inboxes);
  }

  /**
   * The inbox's part in a claim, which goes ahead of the senders because it makes room for them.
   */
  Participation<Inbox> enlistForClaim(ProfileId recipient) {
    return shared.enlistFirst(Address.inboxOf(recipient), inboxes);
  }

  TransactionManager transactions() {
    return shared.transactions();
  }

  M decode(ProfileId recipient, Letter letter) {
    return settings.codec.decode(recipient, letter.json(), letter.migrations());
  }

  /** The change that a letter makes to its recipient. */
  UnaryOperator<T> effectOf(ProfileId recipient, Letter letter) {
    return profile -> settings.handler.apply(profile, decode(recipient, letter));
  }

  private Claimed apply(ProfileId recipient, Draft<Inbox> inbox, Draft<T> profile) {
    List<Letter> waiting = inbox.get().letters();
    List<Letter> kept = new ArrayList<>();
    Map<Letter, Throwable> causes = new LinkedHashMap<>();
    for (Letter letter : waiting) {
      try {
        profile.apply(effectOf(recipient, letter));
      } catch (Throwable failure) {
        causes.put(letter, failure);
        kept.add(letter);
      }
    }
    if (kept.size() < waiting.size()) {
      inbox.set(new Inbox(kept));
    }
    return new Claimed(waiting.size() - kept.size(), causes);
  }

  /** A deletion writes the inbox too, so with that locked this stays true until the commit. */
  private CompletableFuture<Void> requireExists(ProfileId recipient) {
    Address address = Address.profile(recipient);
    StorageClient reads = client.about(recipient).at(Priority.TRANSACTION);
    return reads
        .readHead(address)
        .thenCompose(
            head ->
                new ProfileReader(loop, reads, address)
                    .resolve(head.orElseThrow(() -> new ProfileNotFoundException(recipient))))
        .thenAccept(
            head -> {
              if (head.content().data() == null
                  && (head.lock() == null || !head.lock().isSession())) {
                throw new ProfileNotFoundException(recipient);
              }
            });
  }

  private IllegalArgumentException wrongType(ProfileId recipient, Class<?> given) {
    return new IllegalArgumentException(
        "%s takes mail of type %s, not %s"
            .formatted(recipient.store(), settings.type.getName(), given.getName()));
  }
}
