package dev.escrow.internal.codec;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.escrow.Codec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a store's builder has gathered about its data. */
public record SchemaSettings<T>(
    String store,
    Class<T> type,
    T template,
    @Nullable Codec<T> codec,
    @Nullable ObjectMapper mapper,
    List<Validator<T>> validators,
    List<Migration> migrations,
    int maxBytes) {
  /** The most that any profile may encode to. */
  public static final int MAX_BYTES = 4 << 20;
}
