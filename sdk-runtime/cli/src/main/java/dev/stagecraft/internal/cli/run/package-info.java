/** One run of a pipeline, on the host that its sources call for. */
@NullMarked
package dev.stagecraft.internal.cli.run;

import org.jspecify.annotations.NullMarked;
