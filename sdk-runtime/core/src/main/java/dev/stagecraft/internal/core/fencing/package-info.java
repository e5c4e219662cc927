/** Keeps a copy that was replaced from writing to a database after its successor. */
@NullMarked
package dev.stagecraft.internal.core.fencing;

import org.jspecify.annotations.NullMarked;
