/** What decides the partition of an event, as the planner follows it from step to step. */
@NullMarked
package dev.stagecraft.internal.core.partitioning;

import org.jspecify.annotations.NullMarked;
