package dev.escrow.internal.session;

import dev.escrow.EndReason;
import dev.escrow.Profile;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A store's listeners. Immutable. */
public record Listeners<T>(
    List<BiConsumer<Profile<T>, T>> changed,
    List<Consumer<Profile<T>>> beforeSave,
    List<BiConsumer<Profile<T>, EndReason>> closing,
    List<BiConsumer<Profile<T>, EndReason>> ended,
    List<Consumer<Profile<T>>> blocked,
    List<Consumer<Profile<T>>> unblocked) {
  /** No listener at all. */
  static <T> Listeners<T> none() {
    return new Listeners<>(List.of(), List.of(), List.of(), List.of(), List.of(), List.of());
  }
}
