package dev.stagecraft.internal.flink;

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
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.formats.values.Json;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** The chain that takes the rows of a user's stream. */
@SuppressWarnings("NullAway.Init") // Flink opens an operator before it calls it.
final class SourceOperator extends ChainOperator<Row> {
    private static final long serialVersionUID = 1;

    private final TypeInformation<Row> rowType;
    private transient EventSpec spec;
    private transient RowReader reader;
    private transient boolean needsTimestamps;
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
        chain().process(new RowRecord(element.getValue(), new RecordPosition(origin, subtask(), rows++, time, false)));
    }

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
