/** Zstd, on any version of zstd-jni that a game's build may choose. Not API. */
@NullMarked
package dev.escrow.internal.compression;

import org.jspecify.annotations.NullMarked;
