package dev.escrow.internal.server;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.Codec;
import dev.escrow.EndReason;
import dev.escrow.MailRefusal;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.StoreBuilder;
import dev.escrow.internal.codec.Migration;
import dev.escrow.internal.codec.Schema;
import dev.escrow.internal.codec.SchemaSettings;
import dev.escrow.internal.codec.Schemas;
import dev.escrow.internal.codec.Validator;
import dev.escrow.internal.format.Retention;
import dev.escrow.internal.mail.Mailroom;
import dev.escrow.internal.profile.Attributes;
import dev.escrow.internal.profile.ProfileType;
import dev.escrow.internal.runtime.BoundedExecutor;
import dev.escrow.internal.session.Listeners;
import dev.escrow.internal.session.SessionType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link StoreBuilder}. */
final class StoreSetup<T> implements StoreBuilder<T> {
  /** How many first-load hooks may block at once. */
  private static final int IMPORTERS = 32;

  private final Server server;
  private final String name;
  private final Class<T> type;
  private final List<Validator<T>> validators = new ArrayList<>();
  private final List<Migration> migrations = new ArrayList<>();
  private final List<BiConsumer<Profile<T>, T>> changed = new ArrayList<>();
  private final List<Consumer<Profile<T>>> beforeSave = new ArrayList<>();
  private final List<BiConsumer<Profile<T>, EndReason>> closing = new ArrayList<>();
  private final List<BiConsumer<Profile<T>, EndReason>> ended = new ArrayList<>();
  private final List<Consumer<Profile<T>>> blocked = new ArrayList<>();
  private final List<Consumer<Profile<T>>> unblocked = new ArrayList<>();
  private final List<Consumer<MailRefusal>> mailRefused = new ArrayList<>();
  private final Map<String, Function<? super T, ?>> attributes = new LinkedHashMap<>();
  private boolean lends;
  private int maxBytes = SchemaSettings.MAX_BYTES;
  private boolean recordChanges = true;
  private @Nullable T template;
  private @Nullable Retention history;
  private @Nullable Codec<T> codec;
  private @Nullable ObjectMapper mapper;
  private @Nullable Function<String, CompletableFuture<Optional<T>>> firstLoad;
  private @Nullable Supplier<Mailroom<T, ?>> mail;

  StoreSetup(Server server, String name, Class<T> type) {
    this.server = server;
    this.name = name;
    this.type = type;
  }

  @Override
  public StoreBuilder<T> template(T template) {
    this.template = requireNonNull(template, "template");
    return this;
  }

  @Override
  public StoreBuilder<T> codec(Codec<T> codec) {
    this.codec = requireNonNull(codec, "codec");
    return this;
  }

  @Override
  public StoreBuilder<T> mapper(ObjectMapper mapper) {
    this.mapper = requireNonNull(mapper, "mapper");
    return this;
  }

  @Override
  public StoreBuilder<T> validator(String rule, Predicate<? super T> check) {
    return add(validators, new Validator<>(requireNonNull(rule), requireNonNull(check)));
  }

  @Override
  public StoreBuilder<T> maxBytes(int bytes) {
    if (bytes < 1 || bytes > SchemaSettings.MAX_BYTES) {
      throw new IllegalArgumentException(
          "maxBytes must be from 1 to " + SchemaSettings.MAX_BYTES + ": " + bytes);
    }
    this.maxBytes = bytes;
    return this;
  }

  @Override
  public StoreBuilder<T> recordChanges(boolean record) {
    this.recordChanges = record;
    return this;
  }

  @Override
  public StoreBuilder<T> migration(String name, Consumer<ObjectNode> change) {
    return migrate(name, false, change, null);
  }

  @Override
  public StoreBuilder<T> compatibleMigration(String name, Consumer<ObjectNode> change) {
    return migrate(name, true, change, null);
  }

  @Override
  public StoreBuilder<T> migration(
      String name, Consumer<ObjectNode> profileChange, Consumer<ObjectNode> messageChange) {
    return migrate(name, false, profileChange, requireNonNull(messageChange));
  }

  @Override
  public StoreBuilder<T> compatibleMigration(
      String name, Consumer<ObjectNode> profileChange, Consumer<ObjectNode> messageChange) {
    return migrate(name, true, profileChange, requireNonNull(messageChange));
  }

  @Override
  public StoreBuilder<T> keepHistory(Duration retention) {
    return keepHistory(retention, Retention.DEFAULT_INTERVAL);
  }

  @Override
  public StoreBuilder<T> keepHistory(Duration retention, Duration interval) {
    this.history = Retention.checked(retention, interval);
    return this;
  }

  @Override
  public StoreBuilder<T> allowRemoteTransactions() {
    this.lends = true;
    return this;
  }

  @Override
  public StoreBuilder<T> attribute(String name, Function<? super T, ?> value) {
    if (attributes.putIfAbsent(Attributes.requireName(name), requireNonNull(value, "value"))
        != null) {
      throw new IllegalArgumentException("two attributes are named " + name);
    }
    return this;
  }

  @Override
  public StoreBuilder<T> onMailRefused(Consumer<MailRefusal> listener) {
    return add(mailRefused, listener);
  }

  @Override
  public StoreBuilder<T> firstLoad(
      Function<String, ? extends CompletionStage<Optional<T>>> importer) {
    requireNonNull(importer, "importer");
    BoundedExecutor threads = new BoundedExecutor(server.scheduler(), IMPORTERS);
    this.firstLoad = key -> completedFuture(key).thenComposeAsync(importer, threads);
    return this;
  }

  @Override
  public <M> StoreBuilder<T> mail(Class<M> type, BiFunction<T, M, T> handler) {
    requireNonNull(type, "type");
    requireNonNull(handler, "handler");
    this.mail =
        () ->
            server.mailroom(
                new Mailroom.Settings<>(
                    type,
                    Schemas.messages(type, mapper, migrations),
                    handler,
                    List.copyOf(mailRefused),
                    recordChanges));
    return this;
  }

  @Override
  public StoreBuilder<T> onChanged(BiConsumer<Profile<T>, T> listener) {
    return add(changed, listener);
  }

  @Override
  public StoreBuilder<T> onBeforeSave(Consumer<Profile<T>> listener) {
    return add(beforeSave, listener);
  }

  @Override
  public StoreBuilder<T> onClosing(BiConsumer<Profile<T>, EndReason> listener) {
    return add(closing, listener);
  }

  @Override
  public StoreBuilder<T> onSessionEnded(BiConsumer<Profile<T>, EndReason> listener) {
    return add(ended, listener);
  }

  @Override
  public StoreBuilder<T> onBlocked(Consumer<Profile<T>> listener) {
    return add(blocked, listener);
  }

  @Override
  public StoreBuilder<T> onUnblocked(Consumer<Profile<T>> listener) {
    return add(unblocked, listener);
  }

  @Override
  public ProfileStore<T> build() {
    if (template == null) {
      throw new IllegalStateException("the store " + name + " needs a template(...)");
    }
    Schema<T> schema =
        Schemas.of(
            new SchemaSettings<>(
                name,
                type,
                template,
                codec,
                mapper,
                List.copyOf(validators),
                List.copyOf(migrations),
                maxBytes));
    if (!recordChanges && history != null && !history.keep().isZero()) {
      throw new IllegalArgumentException(
          "keepHistory needs the changes that recordChanges(false) turns off: a restore replays them");
    }

    Attributes<T> declared = new Attributes<>(attributes);
    declared.check(null, Optional::empty, schema.template().get());
    ProfileType<T> source =
        new ProfileType<>(schema, firstLoad, false, recordChanges, history, declared, lends);
    Listeners<T> listeners =
        new Listeners<>(
            List.copyOf(changed),
            List.copyOf(beforeSave),
            List.copyOf(closing),
            List.copyOf(ended),
            List.copyOf(blocked),
            List.copyOf(unblocked));
    return server.register(
        name, new SessionType<>(source, listeners, mail == null ? null : mail.get()));
  }

  private StoreBuilder<T> migrate(
      String name,
      boolean compatible,
      Consumer<ObjectNode> change,
      @Nullable Consumer<ObjectNode> mail) {
    return add(
        migrations, new Migration(requireNonNull(name), compatible, requireNonNull(change), mail));
  }

  private <E> StoreBuilder<T> add(List<E> list, E element) {
    list.add(requireNonNull(element));
    return this;
  }
}
