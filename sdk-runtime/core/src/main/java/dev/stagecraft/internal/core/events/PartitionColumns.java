package dev.stagecraft.internal.core.events;

import java.util.BitSet;

/**
 * The attributes of an output, and perhaps its key, that equal a part of the partition key. Later steps may rely on them
 * and skip their shuffle, so an event in which the stage overwrites one is marked as moved by this step.
 */
record PartitionColumns(String step, BitSet attributes, boolean key) {}
