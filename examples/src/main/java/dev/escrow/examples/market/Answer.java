package dev.escrow.examples.market;

/** What the visitor is told about an action. Immutable. */
public record Answer(boolean ok, String message) {}
