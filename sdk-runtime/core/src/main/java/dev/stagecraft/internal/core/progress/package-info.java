/** What the tasks of a pipeline tell each other of their progress, beside the events and watermarks. */
@NullMarked
package dev.stagecraft.internal.core.progress;

import org.jspecify.annotations.NullMarked;
