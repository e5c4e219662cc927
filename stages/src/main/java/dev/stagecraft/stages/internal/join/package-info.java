/** The stage {@code join}. */
@NullMarked
package dev.stagecraft.stages.internal.join;

import org.jspecify.annotations.NullMarked;
