/** The examples, and the sandbox that they run against. */
@NullMarked
package dev.stagecraft.internal.cli.demo;

import org.jspecify.annotations.NullMarked;
