package dev.escrow.storage;

/** An item's version: two numbers that are never negative, and that core chooses. */
public record Version(long epoch, long sequence) {}
