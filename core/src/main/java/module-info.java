/**
 * Session-locked player profiles and all-or-nothing trades. Start with {@link dev.escrow.Escrow}.
 *
 * <p>Escrow and Jackson read profiles by reflection, so a game's module must open their packages.
 */
@SuppressWarnings({"module", "requires-automatic"})
module dev.escrow {
  requires transitive com.fasterxml.jackson.databind;
  requires transitive org.jspecify;
  requires com.fasterxml.jackson.datatype.jdk8;
  requires com.fasterxml.jackson.datatype.jsr310;
  requires com.github.luben.zstd_jni;
  requires org.slf4j;

  // Not transitive, or a game without Micrometer could not compile.
  requires static micrometer.core;

  exports dev.escrow;
  exports dev.escrow.admin;
  exports dev.escrow.error;
  exports dev.escrow.micrometer;
  exports dev.escrow.storage;
  exports dev.escrow.internal.runtime to
      dev.escrow.dynamodb,
      dev.escrow.testing;
  exports dev.escrow.internal.format to
      dev.escrow.dynamodb,
      dev.escrow.testing;
  exports dev.escrow.internal.text to
      dev.escrow.dynamodb,
      dev.escrow.testing;
}
