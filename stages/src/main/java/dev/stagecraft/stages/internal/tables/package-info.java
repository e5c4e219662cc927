/** The stages that order a table's rows, or make a stream of its changes. */
@NullMarked
package dev.stagecraft.stages.internal.tables;

import org.jspecify.annotations.NullMarked;
