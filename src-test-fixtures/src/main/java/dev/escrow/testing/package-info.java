/**
 * Tests a game's economy against crashes, pauses, lost replies and overload. Start with {@link
 * dev.escrow.testing.TestCluster}.
 *
 * <p>A cluster runs real Escrow servers on the test's own thread, in virtual time, so one seed
 * always gives one history. {@link dev.escrow.testing.TestServer#inRealTime} gives the same faults
 * on real threads, over any storage.
 */
@NullMarked
package dev.escrow.testing;

import org.jspecify.annotations.NullMarked;
