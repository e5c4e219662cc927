/** The format {@code json-schema}. */
@NullMarked
package dev.stagecraft.schemaformats.internal.jsonschema;

import org.jspecify.annotations.NullMarked;
