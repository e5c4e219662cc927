package dev.stagecraft.internal.kafkastreams;

/** One instance of a chain, in whichever copy. */
record TaskName(String origin, int partition) {}
