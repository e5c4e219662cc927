/** What the chains of one run share within a process. */
@NullMarked
package dev.stagecraft.internal.core.runtime;

import org.jspecify.annotations.NullMarked;
