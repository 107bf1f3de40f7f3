package dev.escrow.internal.codec.json;

/**
 * What was read from storage: a value that no game code holds, an encoding that is known to give
 * that value, and the properties that are in neither.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Reading<T>(T value, byte[] bytes, UnknownProperties unknowns) {}
