/** Runs the message formats of plugins. */
@NullMarked
package dev.stagecraft.internal.core.codecs;

import org.jspecify.annotations.NullMarked;
