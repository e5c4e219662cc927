/** What a query reads and becomes. */
@NullMarked
package dev.stagecraft.internal.sql.steps;

import org.jspecify.annotations.NullMarked;
