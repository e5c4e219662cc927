/** What goes to standard error: logs without secrets, and the progress line. */
@NullMarked
package dev.stagecraft.internal.cli.logging;

import org.jspecify.annotations.NullMarked;
