package dev.escrow.simulation.model;

/** A message with goods in it. Each attempt to send one gives it a new number. Immutable. */
public record Letter(int number, Goods goods) {}
