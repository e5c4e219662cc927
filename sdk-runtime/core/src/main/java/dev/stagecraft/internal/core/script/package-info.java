/** Reads a SQL script as the pipeline file that it stands for. */
@NullMarked
package dev.stagecraft.internal.core.script;

import org.jspecify.annotations.NullMarked;
