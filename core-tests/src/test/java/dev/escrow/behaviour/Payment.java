package dev.escrow.behaviour;

/** Mail that brings coins. */
record Payment(long coins) {}
