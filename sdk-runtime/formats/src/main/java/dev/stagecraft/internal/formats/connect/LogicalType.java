package dev.stagecraft.internal.formats.connect;

import static java.util.stream.Collectors.toMap;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.Mismatch;
import dev.stagecraft.internal.formats.values.Texts;
import dev.stagecraft.internal.formats.values.TimeScale;
import dev.stagecraft.internal.formats.values.Times;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The names of Kafka Connect and Debezium that give a stored value another meaning. Any other name changes nothing. */
public enum LogicalType {
    DECIMAL("org.apache.kafka.connect.data.Decimal", DataType.JSON),
    VARIABLE_SCALE_DECIMAL("io.debezium.data.VariableScaleDecimal", DataType.BIG_DECIMAL),
    BITS("io.debezium.data.Bits", DataType.JSON),
    JSON("io.debezium.data.Json", DataType.JSON),
    YEAR("io.debezium.time.Year", DataType.INT),
    MICRO_DURATION("io.debezium.time.MicroDuration", DataType.LONG),
    CONNECT_DATE("org.apache.kafka.connect.data.Date", DataType.DATE),
    DATE("io.debezium.time.Date", DataType.DATE),
    ISO_DATE("io.debezium.time.IsoDate", DataType.DATE),
    CONNECT_TIME("org.apache.kafka.connect.data.Time", DataType.TIME, TimeScale.MILLIS),
    TIME("io.debezium.time.Time", DataType.TIME, TimeScale.MILLIS),
    MICRO_TIME("io.debezium.time.MicroTime", DataType.TIME, TimeScale.MICROS),
    NANO_TIME("io.debezium.time.NanoTime", DataType.TIME, TimeScale.NANOS),
    ISO_TIME("io.debezium.time.IsoTime", DataType.TIME),
    ZONED_TIME("io.debezium.time.ZonedTime", DataType.TIME),
    CONNECT_TIMESTAMP("org.apache.kafka.connect.data.Timestamp", DataType.LOCAL_TIMESTAMP, TimeScale.MILLIS),
    TIMESTAMP("io.debezium.time.Timestamp", DataType.LOCAL_TIMESTAMP, TimeScale.MILLIS),
    MICRO_TIMESTAMP("io.debezium.time.MicroTimestamp", DataType.LOCAL_TIMESTAMP, TimeScale.MICROS),
    NANO_TIMESTAMP("io.debezium.time.NanoTimestamp", DataType.LOCAL_TIMESTAMP, TimeScale.NANOS),
    ISO_TIMESTAMP("io.debezium.time.IsoTimestamp", DataType.LOCAL_TIMESTAMP),
    ZONED_TIMESTAMP("io.debezium.time.ZonedTimestamp", DataType.TIMESTAMP);

    private static final Map<String, LogicalType> BY_NAME =
            Arrays.stream(values()).collect(toMap(logical -> logical.schemaName, logical -> logical));

    private final String schemaName;

    @SuppressWarnings("ImmutableEnumChecker") // It is immutable.
    private final DataType type;

    private final @Nullable TimeScale unit;

    LogicalType(String schemaName, DataType type) {
        this(schemaName, type, null);
    }

    LogicalType(String schemaName, DataType type, @Nullable TimeScale unit) {
        this.schemaName = schemaName;
        this.type = type;
        this.unit = unit;
    }

    public static @Nullable LogicalType named(@Nullable String name) {
        return name == null ? null : BY_NAME.get(name);
    }

    /** Whether it is one of Debezium's times, which {@link #stored} can give back from a value of this type. */
    public boolean holds(DataType given) {
        return isDebeziums()
                && ConnectTimes.isTime(type)
                && (given.getKind() == type.getKind() || (ConnectTimes.isMoment(type) && ConnectTimes.isMoment(given)));
    }

    boolean isDebeziums() {
        return schemaName.startsWith("io.debezium.");
    }

    /** A time as this type stores it. */
    public Object stored(Temporal time) {
        if (time instanceof LocalDate date) {
            return this == ISO_DATE ? date + "Z" : (Object) Math.toIntExact(date.toEpochDay());
        }
        if (time instanceof LocalTime clock) {
            return unit == null
                    ? Texts.toText(clock) + "Z"
                    : unit == TimeScale.MILLIS ? (Object) (int) unit.count(clock) : (Object) unit.count(clock);
        }
        Instant instant = Times.toInstant(time, TimeScale.MILLIS);
        return unit == null ? instant.toString() : (Object) unit.count(instant);
    }

    DataType typeOf(ConnectType schema) {
        return switch (this) {
            case DECIMAL ->
                ConnectNumbers.decimalType(schema.number("connect.decimal.precision"), schema.number("scale"));
            case BITS -> ConnectNumbers.bitsType(schema.number("length"));
            case YEAR, MICRO_DURATION -> schema.stored();
            default -> type;
        };
    }

    /** What a stored value means. One that is wanted in the kind in which it is stored stays as it is. */
    @Nullable
    Object read(Object value, ConnectType schema, DataType wanted) {
        Kind kind = wanted.getKind();
        return switch (this) {
            case DECIMAL ->
                value instanceof Number
                        ? value
                        : ConnectNumbers.decimal(value, schema.parameters().get("scale"));
            case VARIABLE_SCALE_DECIMAL ->
                value instanceof Map<?, ?> parts && kind != Kind.STRUCT && kind != Kind.MAP
                        ? ConnectNumbers.decimal(parts.get("value"), parts.get("scale"))
                        : value;
            case BITS ->
                kind == Kind.BYTES ? value : ConnectNumbers.bits(value, schema.number("length"), kind == Kind.STRING);
            case YEAR, MICRO_DURATION -> {
                if (ConnectTimes.isTime(wanted)) {
                    throw Mismatch.of(
                            Mismatch.nameOf(wanted), value, "the column is " + schemaName + ", so declare a number");
                }
                yield value;
            }
            case JSON ->
                kind == Kind.JSON && value instanceof String text && !Placeholder.is(text) ? Json.parse(text) : value;
            default -> ConnectTimes.read(value, type, unit, wanted);
        };
    }
}
