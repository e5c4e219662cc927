/** Shows what a pipeline has stored. */
@NullMarked
package dev.stagecraft.internal.cli.state;

import org.jspecify.annotations.NullMarked;
