/**
 * Runs the storage contract and a crash test on a user's own table, and removes what they wrote.
 * Start with {@link dev.escrow.examples.tablecheck.TableCheckCommand}.
 */
@NullMarked
package dev.escrow.examples.tablecheck;

import org.jspecify.annotations.NullMarked;
