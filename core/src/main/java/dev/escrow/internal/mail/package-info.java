/**
 * Mail. An inbox is a shared profile: sending adds it to the sender's transaction, and claiming is
 * a second transaction over the inbox and its profile. Start with {@link
 * dev.escrow.internal.mail.Mailroom}. Not API.
 */
@NullMarked
package dev.escrow.internal.mail;

import org.jspecify.annotations.NullMarked;
