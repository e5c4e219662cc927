/** Turns a query into steps. */
@NullMarked
package dev.stagecraft.internal.sql;

import org.jspecify.annotations.NullMarked;
