/** The operators of a chain, and the loop that takes a record through them. */
@NullMarked
package dev.stagecraft.internal.core.operators;

import org.jspecify.annotations.NullMarked;
