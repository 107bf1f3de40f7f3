package dev.escrow.internal.codec;

import java.util.function.Predicate;

/** A named check on a value. */
public record Validator<T>(String rule, Predicate<? super T> check) {}
