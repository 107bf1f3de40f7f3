/**
 * A locked profile's typed data: opening it, with recovery, and every kind of write. Sessions and
 * shared profiles differ only in how long they keep a {@link
 * dev.escrow.internal.profile.StoredProfile}. Loop only. Not API.
 */
@NullMarked
package dev.escrow.internal.profile;

import org.jspecify.annotations.NullMarked;
