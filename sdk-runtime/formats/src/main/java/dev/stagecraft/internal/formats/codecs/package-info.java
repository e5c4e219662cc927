/** Makes the decoder or encoder of each message format. */
@NullMarked
package dev.stagecraft.internal.formats.codecs;

import org.jspecify.annotations.NullMarked;
