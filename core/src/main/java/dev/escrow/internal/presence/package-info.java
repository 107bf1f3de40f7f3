/**
 * How servers see and reach each other: one beat per server, however many profiles it holds, and
 * requests beside it. Nothing here affects safety; it decides when a lock is worth taking. Loop
 * only, unless noted. Not API.
 */
@NullMarked
package dev.escrow.internal.presence;

import org.jspecify.annotations.NullMarked;
