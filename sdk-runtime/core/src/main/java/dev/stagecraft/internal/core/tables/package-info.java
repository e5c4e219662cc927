/** Keeps the rows of tables within a chain, and hands each step their changes. */
@NullMarked
package dev.stagecraft.internal.core.tables;

import org.jspecify.annotations.NullMarked;
