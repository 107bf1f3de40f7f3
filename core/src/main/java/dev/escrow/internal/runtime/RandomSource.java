package dev.escrow.internal.runtime;

import static java.util.Objects.requireNonNull;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A server's only source of chance. Thread-safe. */
public final class RandomSource {
  private @Nullable RandomGenerator generator;

  /**
   * Makes a secure generator if none is given, at first use, so that copies of a process differ.
   */
  public RandomSource(@Nullable RandomGenerator random) {
    this.generator = random;
  }

  /** 96 random bits as 16 characters, none of which separates the parts of a key. */
  public synchronized String token() {
    byte[] bits = new byte[12];
    generator().nextBytes(bits);
    return Base64.getUrlEncoder().encodeToString(bits);
  }

  /** The epoch of a new record: 62 bits, which leaves room to count up. */
  public synchronized long epoch() {
    return generator().nextLong() >>> 2;
  }

  /** The duration, less a random part of up to the given fraction. */
  public synchronized Duration jitter(Duration longest, double fraction) {
    return Duration.ofNanos((long) (longest.toNanos() * (1 - fraction * generator().nextDouble())));
  }

  /** A name with a token after it, which is drawn when it is first asked for. */
  public Supplier<String> lazyId(String name) {
    AtomicReference<@Nullable String> id = new AtomicReference<>();
    return () ->
        requireNonNull(id.updateAndGet(known -> known != null ? known : name + "-" + token()));
  }

  private RandomGenerator generator() {
    if (generator == null) {
      generator = new SecureRandom();
    }
    return generator;
  }
}
