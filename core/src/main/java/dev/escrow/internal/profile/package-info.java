/**
 * A profile whose lock this server has or wants. Not API.
 *
 * <p>{@link dev.escrow.internal.profile.LockedProfile} is the state machine, and the place to
 * start. Beneath it are the value in memory and the value in storage. Nothing here knows of
 * coordinators.
 */
@NullMarked
package dev.escrow.internal.profile;

import org.jspecify.annotations.NullMarked;
