/**
 * Tests that every storage adapter must pass. Extend {@link
 * dev.escrow.testing.contract.StorageContract}.
 */
@NullMarked
package dev.escrow.testing.contract;

import org.jspecify.annotations.NullMarked;
