/** Matches and spells the names of attributes, options and steps. Not for stages. */
@NullMarked
package dev.stagecraft.api.internal.names;

import org.jspecify.annotations.NullMarked;
