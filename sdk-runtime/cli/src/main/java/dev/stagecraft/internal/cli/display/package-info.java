/** Shows messages and tables on a terminal. */
@NullMarked
package dev.stagecraft.internal.cli.display;

import org.jspecify.annotations.NullMarked;
