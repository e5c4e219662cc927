/** The format {@code protobuf}. */
@NullMarked
package dev.stagecraft.schemaformats.internal.protobuf;

import org.jspecify.annotations.NullMarked;
