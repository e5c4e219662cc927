/** Event time at work: where watermarks start, and how they pass through the steps of a chain. */
@NullMarked
package dev.stagecraft.internal.core.time;

import org.jspecify.annotations.NullMarked;
