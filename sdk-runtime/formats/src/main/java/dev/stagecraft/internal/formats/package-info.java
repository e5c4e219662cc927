/** What every format implements, to turn messages into values and back. Bad data is a BadValueException; null messages and values are the caller's. */
@NullMarked
package dev.stagecraft.internal.formats;

import org.jspecify.annotations.NullMarked;
