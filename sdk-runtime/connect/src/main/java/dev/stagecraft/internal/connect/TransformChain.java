package dev.stagecraft.internal.connect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.core.chain.Chain;
import dev.stagecraft.internal.core.events.Envelope;
import dev.stagecraft.internal.core.events.MessageKey;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.events.StageOutput;
import dev.stagecraft.internal.core.host.Exits;
import dev.stagecraft.internal.core.host.Host;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.sources.HostSource;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.formats.connect.ConnectType;
import dev.stagecraft.internal.formats.connect.ConnectValues;
import dev.stagecraft.internal.formats.connect.Placeholder;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.FieldMatcher;
import java.time.Clock;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** One plan at work: a record goes in, and one or none comes out. */
final class TransformChain implements AutoCloseable {
    private static final int MOST_SCHEMAS = 1000;
    private static final Set<DataType.Kind> CAN_BE_ABSENT =
            Set.of(DataType.Kind.STRING, DataType.Kind.BYTES, DataType.Kind.JSON);

    private final HostSource source;
    private final Edge result;
    private final FieldMatcher matcher;
    private final Converter values;
    private final Converter keys;
    private final LoadingCache<Optional<Schema>, Schema> valueSchemas;
    private final LoadingCache<Optional<Schema>, Schema> keySchemas;
    private final LoadingCache<Schema, ConnectType> models = Caffeine.newBuilder()
            .maximumSize(MOST_SCHEMAS)
            .executor(Runnable::run)
            .build(ConnectSchemas::modelOf);
    private final Chain chain;
    private @Nullable InHand<?> inHand;
    private long records;

    TransformChain(Plan plan) {
        StageOutput output = requireNonNull(plan.lastStep().outputs().get(Edge.MAIN));
        this.source = (HostSource) plan.sources().get(0);
        this.result = plan.lastStep().main();
        this.values = Converters.to(DataType.struct(source.shape().spec()).withNullable(false), source.undeclared());
        this.matcher = FieldMatcher.of(source.shape().spec());
        this.keys = Converters.to(source.shape().keyType());
        this.valueSchemas = schemasOf(DataType.struct(output.spec()).withNullable(false));
        this.keySchemas = schemasOf(output.keyType().withNullable(true));
        this.chain = Chain.open(new PipelineRuntime(plan, Clock.systemUTC(), null), source.id(), new TransformHost());
    }

    /** Converters remember schemas by identity, so each is made once. */
    private static LoadingCache<Optional<Schema>, Schema> schemasOf(DataType type) {
        return Caffeine.newBuilder()
                .maximumSize(MOST_SCHEMAS)
                .executor(Runnable::run)
                .build(input -> ConnectSchemas.schemaOf(type, input.orElse(null)));
    }

    <R extends ConnectRecord<R>> @Nullable R apply(R record) {
        InHand<R> own = new InHand<>(record);
        inHand = own;
        chain.process(own);
        return own.output;
    }

    @Override
    public void close() {
        chain.close();
    }

    private @Nullable Object meaningOf(@Nullable Schema schema, @Nullable Object value, DataType wanted) {
        return schema == null ? value : ConnectValues.BY_SCHEMA.plain(value, models.get(schema), wanted, "");
    }

    /** A column of text or bytes that holds Debezium's placeholder stays absent, and is written as the placeholder again. */
    private void readRow(@Nullable Schema schema, @Nullable Object stored, @Nullable Object[] attributes) {
        EventSpec spec = source.shape().spec();
        Set<Integer> absent = new HashSet<>();
        if (schema != null && stored instanceof Map<?, ?> columns) {
            for (Map.Entry<?, ?> column : columns.entrySet()) {
                int index = matcher.fieldOf(String.valueOf(column.getKey()));
                if (index >= 0
                        && Placeholder.is(column.getValue())
                        && CAN_BE_ABSENT.contains(spec.getAttr(index).getType().getKind())) {
                    absent.add(index);
                }
            }
        }
        Struct value = (Struct) requireNonNull(values.convert(meaningOf(schema, stored, DataType.struct(spec))));
        Arrays.setAll(attributes, i -> absent.contains(i) ? Absent.VALUE : value.get(i));
    }

    /** The record on its way, and what has come of it. */
    private final class InHand<R extends ConnectRecord<R>> implements SourceRecord {
        private final R input;
        private final RecordPosition position;
        private final ConnectHeaderList headers;
        private MessageKey key = MessageKey.NONE;
        private int events;
        private @Nullable R output;

        InHand(R input) {
            this.input = input;
            this.headers = new ConnectHeaderList(input.headers());
            this.position = new RecordPosition(
                    requireNonNullElse(input.topic(), source.id()),
                    requireNonNullElse(input.kafkaPartition(), 0),
                    input instanceof SinkRecord read ? read.kafkaOffset() : records++,
                    requireNonNullElseGet(input.timestamp(), System::currentTimeMillis),
                    false);
        }

        @Override
        public RecordPosition position() {
            return position;
        }

        @Override
        public Message original() {
            throw new IllegalStateException("Kafka Connect sends dead letters itself");
        }

        @Override
        public List<RuntimeEvent> events() {
            events = 0;
            try {
                key = MessageKey.of(keys.convert(meaningOf(
                        input.keySchema(),
                        RecordValues.read(input.keySchema(), input.key()),
                        source.shape().keyType())));
            } catch (BadValueException e) {
                throw e.inField("_key");
            }
            EventSpec spec = source.shape().spec();
            boolean delete = input.value() == null;
            @Nullable Object[] attributes = new Object[spec.getNoAttrs()];
            Arrays.fill(attributes, Absent.VALUE);
            if (!delete) {
                readRow(input.valueSchema(), RecordValues.read(input.valueSchema(), input.value()), attributes);
            }
            return List.of(new RuntimeEvent(spec, attributes, Envelope.of(key, headers.asOurs(), position, delete)));
        }

        Runnable prepare(RuntimeEvent event) {
            if (++events > 1) {
                throw new BadValueException(
                        "the record gives a second event, and a transform of Kafka Connect can give only one");
            }
            boolean schemaless = input.valueSchema() == null && input.value() != null;
            Schema valueSchema = event.isDelete()
                    ? input.value() == null ? input.valueSchema() : null
                    : schemaless ? null : valueSchemas.get(Optional.ofNullable(input.valueSchema()));
            boolean sameKey = event.envelope().key() == key;
            Schema keySchema = sameKey || (input.keySchema() == null && input.valueSchema() == null)
                    ? input.keySchema()
                    : keySchemas.get(Optional.ofNullable(input.keySchema()));
            long time = event.envelope().timeMillis();
            R record = input.newRecord(
                    input.topic(),
                    input.kafkaPartition(),
                    keySchema,
                    sameKey ? input.key() : RecordValues.write(keySchema, event.getKey()),
                    valueSchema,
                    event.isDelete() ? null : RecordValues.write(valueSchema, event),
                    time == position.timestamp() ? input.timestamp() : Long.valueOf(time),
                    headers.fromOurs(event.getHeaders()));
            return () -> output = record;
        }
    }

    /** It takes the pipeline's result, and lacks every other part. */
    private final class TransformHost implements Host {
        @Override
        public int partition() {
            return 0;
        }

        @Override
        public Optional<Exits> exits() {
            return Optional.of((exit, event) ->
                    exit.equals(result) ? requireNonNull(inHand).prepare(event) : () -> {});
        }
    }
}
