/** The contract between the runtime and whatever hosts it. */
@NullMarked
package dev.stagecraft.internal.core.host;

import org.jspecify.annotations.NullMarked;
