package dev.escrow.benchmarks.data;

import java.util.List;

/**
 * A profile as the peers store it, either whole or an entry at a time.
 *
 * @param json the whole profile, which nobody may change
 * @param entries the JSON of each thing that the player owns, in the profile's order
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Contents(byte[] json, long coins, List<String> entries) {}
