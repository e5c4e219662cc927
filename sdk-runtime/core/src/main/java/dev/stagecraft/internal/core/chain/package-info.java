/** One instance of a chain, as its host drives it. */
@NullMarked
package dev.stagecraft.internal.core.chain;

import org.jspecify.annotations.NullMarked;
