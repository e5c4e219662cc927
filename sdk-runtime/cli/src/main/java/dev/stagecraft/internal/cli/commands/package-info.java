/** One class for each command, and the flags that several share. */
@NullMarked
package dev.stagecraft.internal.cli.commands;

import org.jspecify.annotations.NullMarked;
