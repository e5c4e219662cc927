/** Parses specs, paths and option values. Not for stages. */
@NullMarked
package dev.stagecraft.api.internal.syntax;

import org.jspecify.annotations.NullMarked;
