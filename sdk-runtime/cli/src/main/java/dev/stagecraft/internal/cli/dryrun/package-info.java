/** Runs a pipeline on its real input, and prints what it would write. */
@NullMarked
package dev.stagecraft.internal.cli.dryrun;

import org.jspecify.annotations.NullMarked;
