package dev.escrow;

import java.util.List;

/**
 * The messages that wait for one profile, as a participant in a transaction. {@link
 * Transaction#get} lists those that this server can read, oldest first, and {@link
 * Transaction#take} removes some. It cannot be set, and redeems no receipt. Immutable and
 * thread-safe.
 */
public interface Mailbox<M> extends Participant<List<M>> {}
