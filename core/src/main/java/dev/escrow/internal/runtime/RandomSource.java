package dev.escrow.internal.runtime;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A server's only source of chance. Thread-safe. */
public final class RandomSource {
  private final RandomGenerator random;

  /** Uses a secure generator if none is given. */
  public RandomSource(@Nullable RandomGenerator random) {
    this.random = random == null ? new SecureRandom() : random;
  }

  /** 96 random bits as 16 characters, none of which separates the parts of a key. */
  public synchronized String token() {
    byte[] bits = new byte[12];
    random.nextBytes(bits);
    return Base64.getUrlEncoder().encodeToString(bits);
  }

  /** The epoch of a new record: 62 bits, which leaves room to count up. */
  public synchronized long epoch() {
    return random.nextLong() >>> 2;
  }

  /** The duration, less a random part of up to the given fraction. */
  public synchronized Duration jitter(Duration longest, double fraction) {
    return Duration.ofNanos((long) (longest.toNanos() * (1 - fraction * random.nextDouble())));
  }
}
