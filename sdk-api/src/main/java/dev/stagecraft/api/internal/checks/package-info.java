/** Holds values to their types, and input to its limits. Not for stages. */
@NullMarked
package dev.stagecraft.api.internal.checks;

import org.jspecify.annotations.NullMarked;
