/**
 * How core calls storage: one gate that limits and times out every attempt, and one retry loop.
 * Start with {@link dev.escrow.internal.client.StorageClient}. Not API.
 */
@NullMarked
package dev.escrow.internal.client;

import org.jspecify.annotations.NullMarked;
