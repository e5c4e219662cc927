package dev.stagecraft.internal.testkit;

import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.letters.Place;
import dev.stagecraft.internal.core.local.LocalChains;
import dev.stagecraft.internal.core.sources.FileSource;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.surroundings.Message;
import java.util.Map;
import java.util.function.Predicate;

/** Drives the runtime for a test. Nothing else in the kit knows how records are run. */
interface TestRun extends AutoCloseable {
    /** Takes a record, and may leave it to {@link #settle}. */
    void process(PlannedSource source, SourceRecord record);

    /** See {@link LocalChains#read}. */
    void read(FileSource source, Predicate<Runnable> runner);

    /** Does all the work that the records so far call for. */
    void settle();

    void updateTable(TopicSource table, Message message);

    /** When there may next be work without input, in milliseconds; {@link Long#MAX_VALUE} for never. */
    long nextDue();

    void replay(Letter letter, Place place);

    /** Does what has fallen due since the clock moved, with no input waiting. */
    void tick();

    /** Only the bytes of the stores, and the tasks' notes, outlive it. */
    void restart();

    void finish();

    /** Does what a host does before it commits. */
    void flush();

    /** The counters of each step's stage, by step id. */
    Map<String, Map<String, Long>> counters();

    @Override
    void close();
}
