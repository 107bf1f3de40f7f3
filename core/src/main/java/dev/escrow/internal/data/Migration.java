package dev.escrow.internal.data;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.function.Consumer;

/** A named change to stored JSON. Servers that lack a compatible one may still open its result. */
public record Migration(String name, boolean compatible, Consumer<ObjectNode> change) {}
