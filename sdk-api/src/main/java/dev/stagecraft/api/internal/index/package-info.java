/** What the annotation processor and the plugin loader agree on: a jar's index. Not for stages. */
@NullMarked
package dev.stagecraft.api.internal.index;

import org.jspecify.annotations.NullMarked;
