/** The SQL shell. */
@NullMarked
package dev.stagecraft.internal.cli.shell;

import org.jspecify.annotations.NullMarked;
