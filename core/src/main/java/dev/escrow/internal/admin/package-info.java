/**
 * What an operator does to a table that servers are using. Start with {@link
 * dev.escrow.internal.admin.Operator}. Loop only, unless noted. Not API.
 *
 * <p>An import is a transaction of the servers' own engine. Everything else holds no lock: each
 * write to a head starts a new epoch, on the condition of the exact version read. A rejection may
 * come from the write's own earlier try, so every such change is worked out afresh from what is
 * then stored, and does nothing the second time.
 */
@NullMarked
package dev.escrow.internal.admin;

import org.jspecify.annotations.NullMarked;
