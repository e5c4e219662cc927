package dev.stagecraft.stages.internal.aggregate;

import dev.stagecraft.api.Struct;
import java.time.Instant;

/**
 * The totals of one window of the group in hand.
 *
 * @param id what the values behind them are kept under
 */
record Window(Instant start, Instant end, Struct totals, Instant id) {}
