/** The runtime forms of attribute values. Not for stages. */
@NullMarked
package dev.stagecraft.api.internal.values;

import org.jspecify.annotations.NullMarked;
