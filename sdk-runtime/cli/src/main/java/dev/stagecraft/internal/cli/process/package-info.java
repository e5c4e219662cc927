/** The life of the process: where it is installed, what it holds open, and how it ends. */
@NullMarked
package dev.stagecraft.internal.cli.process;

import org.jspecify.annotations.NullMarked;
