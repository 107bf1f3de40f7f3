/**
 * The operator's command line: options and output around {@link dev.escrow.admin.Admin}, which does
 * the work. Start with {@link dev.escrow.cli.Main}. Not API.
 */
@NullMarked
package dev.escrow.cli;

import org.jspecify.annotations.NullMarked;
