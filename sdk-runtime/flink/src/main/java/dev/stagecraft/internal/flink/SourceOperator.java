package dev.stagecraft.internal.flink;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.internal.core.events.Envelope;
import dev.stagecraft.internal.core.events.MessageKey;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.sources.HostSource;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.sources.SourceTable;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.formats.values.Json;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** The chain that takes the rows of a user's stream. */
@SuppressWarnings("NullAway.Init") // Flink opens an operator before it calls it.
final class SourceOperator extends ChainOperator<Row> {
    private static final long serialVersionUID = 1;

    /** How long a table's {@code UPDATE_BEFORE} waits for its new row, in milliseconds. */
    private static final long UPDATE_WAIT = 1000;

    private final TypeInformation<Row> rowType;
    private transient EventSpec spec;
    private transient RowReader reader;
    private transient boolean needsTimestamps;
    private transient @Nullable SourceTable table;

    /** By row id, oldest first. One that a new row follows is left out, so that an update stays one change; any other is a delete. */
    private transient Map<ByteBuffer, OldRow> oldRows;

    private transient boolean releaseIsDue;
    private transient long rows;

    SourceOperator(Blueprint blueprint, String source, TypeInformation<Row> rowType) {
        super(blueprint, source);
        this.rowType = rowType;
    }

    @Override
    void prepare(Plan plan) {
        HostSource source = (HostSource) plan.sources().stream()
                .filter(any -> any.id().equals(origin))
                .findFirst()
                .orElseThrow();
        spec = source.shape().spec();
        reader = RowReader.of(origin, spec, rowType, source.undeclared());
        needsTimestamps = leadsToEventTimers(plan, origin);
        table = plan.sourceTables().get(origin);
        oldRows = new LinkedHashMap<>();
    }

    private static boolean leadsToEventTimers(Plan plan, String chain) {
        return plan.shufflesAfter(chain).stream()
                .anyMatch(step ->
                        step.state().timers().contains(TimeDomain.EVENT_TIME) || leadsToEventTimers(plan, step.id()));
    }

    @Override
    void take(StreamRecord<Row> element) {

        boolean hasTime = element.getTimestamp() != Long.MIN_VALUE;
        if (!hasTime && needsTimestamps) {
            throw new ConfigurationException(
                    "the pipeline waits for event time, and the rows for the source \"%s\" have no timestamps; give their stream a WatermarkStrategy"
                            .formatted(origin));
        }
        long time = hasTime ? element.getTimestamp() : System.currentTimeMillis();
        RowRecord record =
                new RowRecord(element.getValue(), new RecordPosition(origin, subtask(), rows++, time, false));
        boolean isOld = element.getValue().getKind() == RowKind.UPDATE_BEFORE;
        ByteBuffer id = isOld || !oldRows.isEmpty() ? rowIdOf(record) : null;
        oldRows.remove(id);
        if (isOld && id != null) {
            oldRows.put(id, new OldRow(record, getProcessingTimeService().getCurrentProcessingTime() + UPDATE_WAIT));
            releaseLater();
        } else {
            chain().process(record);
        }
    }

    /** Null in a stream, and for a record that the chain will find bad. */
    private @Nullable ByteBuffer rowIdOf(RowRecord record) {
        try {
            return table == null
                    ? null
                    : ByteBuffer.wrap(table.mark(record.events().get(0)).row().id());
        } catch (BadValueException e) {
            return null;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if the callback throws.
    private void releaseLater() {
        if (!releaseIsDue && !oldRows.isEmpty()) {
            releaseIsDue = true;
            getProcessingTimeService()
                    .registerTimer(oldRows.values().iterator().next().due(), time -> {
                        releaseIsDue = false;
                        release(time);
                        wakeUpForBatches();
                        releaseLater();
                    });
        }
    }

    private void release(long dueBy) {
        for (Iterator<OldRow> waiting = oldRows.values().iterator(); waiting.hasNext(); ) {
            OldRow old = waiting.next();
            if (old.due() > dueBy) {
                return;
            }
            waiting.remove();
            chain().process(old.record());
        }
    }

    @Override
    void settle() {
        release(Long.MAX_VALUE);
        super.settle();
    }

    private record OldRow(SourceRecord record, long due) {}

    /** Holds a copy, since Flink may reuse a row, and a sink may reject its record as late as the next checkpoint. */
    private final class RowRecord implements SourceRecord {
        private final Row row;
        private final RecordPosition position;

        RowRecord(Row row, RecordPosition position) {
            this.row = getExecutionConfig().isObjectReuseEnabled() ? Row.copy(row) : row;
            this.position = position;
        }

        @Override
        public RecordPosition position() {
            return position;
        }

        @Override
        public Message original() {
            byte[] json = Json.writeBytes(RowReader.plain(row, rowType), WhenAbsent.FAIL);
            return new Message(origin, null, json, List.of(), position.timestamp());
        }

        @Override
        public String form() {
            return isDelete() ? "delete" : Letter.RECORD;
        }

        @Override
        public List<RuntimeEvent> events() {
            return List.of(new RuntimeEvent(
                    spec, reader.read(row, isDelete()), Envelope.of(MessageKey.NONE, List.of(), position, isDelete())));
        }

        private boolean isDelete() {
            return row.getKind() == RowKind.DELETE || row.getKind() == RowKind.UPDATE_BEFORE;
        }
    }
}
