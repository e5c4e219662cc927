/** What the formats of this plugin share. */
@NullMarked
package dev.stagecraft.schemaformats.internal;

import org.jspecify.annotations.NullMarked;
