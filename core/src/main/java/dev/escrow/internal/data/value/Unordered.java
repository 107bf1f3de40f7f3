package dev.escrow.internal.data.value;

/** Marks a set or a map whose order of iteration means nothing. */
public interface Unordered {}
