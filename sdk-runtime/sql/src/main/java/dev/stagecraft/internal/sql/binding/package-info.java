/** Resolves the names of a query, and builds its tree of operations. */
@NullMarked
package dev.stagecraft.internal.sql.binding;

import org.jspecify.annotations.NullMarked;
