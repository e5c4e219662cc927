/** The host that runs a whole pipeline on one thread, as for files. */
@NullMarked
package dev.stagecraft.internal.core.local;

import org.jspecify.annotations.NullMarked;
