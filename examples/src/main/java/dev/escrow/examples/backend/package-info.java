/** Opens the database that an example runs on. */
@NullMarked
package dev.escrow.examples.backend;

import org.jspecify.annotations.NullMarked;
