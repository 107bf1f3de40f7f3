package dev.escrow;

import java.util.Optional;
import java.util.Set;

/**
 * What was durable of a profile when it was read. Changing the value changes nothing stored.
 *
 * @param holder the id of the server whose session holds the lock; that server may have died
 */
public record ProfileView<T>(ProfileId id, T value, Set<String> owners, Optional<String> holder) {}
