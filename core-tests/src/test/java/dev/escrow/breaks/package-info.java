/**
 * Shows that the tests can fail, by breaking each rule of the protocol in a copy of core. The
 * breaks are the YAML files among this package's resources, and {@link dev.escrow.breaks.Break}
 * describes their fields.
 */
package dev.escrow.breaks;
