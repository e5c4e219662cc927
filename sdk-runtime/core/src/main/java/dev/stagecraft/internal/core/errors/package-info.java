/** The error policy: what becomes of a bad record. */
@NullMarked
package dev.stagecraft.internal.core.errors;

import org.jspecify.annotations.NullMarked;
