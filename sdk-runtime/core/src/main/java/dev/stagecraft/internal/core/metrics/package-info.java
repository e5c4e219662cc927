/** Counts and times what each step does. */
@NullMarked
package dev.stagecraft.internal.core.metrics;

import org.jspecify.annotations.NullMarked;
