/**
 * How core calls storage: one limiter that orders and times out every request, and one retry loop.
 * Start with {@link dev.escrow.internal.client.StorageClient}. Not API.
 */
@NullMarked
package dev.escrow.internal.client;

import org.jspecify.annotations.NullMarked;
