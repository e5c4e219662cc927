/** A query as a tree of operations on rows, and the steps that each becomes. */
@NullMarked
package dev.stagecraft.internal.sql.algebra;

import org.jspecify.annotations.NullMarked;
