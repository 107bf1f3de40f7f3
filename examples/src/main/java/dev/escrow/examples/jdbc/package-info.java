/**
 * A storage adapter for PostgreSQL and H2, written against core's public API alone. Start with
 * {@link dev.escrow.examples.jdbc.JdbcStorage}.
 */
@NullMarked
package dev.escrow.examples.jdbc;

import org.jspecify.annotations.NullMarked;
