package dev.escrow.internal.mail;

import java.util.List;

/**
 * One message in an inbox. Immutable.
 *
 * @param migrations the sender's list for the recipient's store, which says how to read the JSON
 */
public record Letter(String json, List<String> migrations) {}
