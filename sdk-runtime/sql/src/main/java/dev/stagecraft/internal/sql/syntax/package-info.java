/** The grammar of queries. */
@NullMarked
package dev.stagecraft.internal.sql.syntax;

import org.jspecify.annotations.NullMarked;
