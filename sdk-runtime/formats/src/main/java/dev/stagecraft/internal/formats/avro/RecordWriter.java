package dev.stagecraft.internal.formats.avro;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.formats.values.Containers;
import dev.stagecraft.internal.formats.values.ExpectedKeys;
import dev.stagecraft.internal.formats.values.FieldMatcher;
import dev.stagecraft.internal.formats.values.FieldMatcher.Missing;
import dev.stagecraft.internal.formats.values.FieldPath;
import dev.stagecraft.internal.formats.values.Mismatch;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.io.parsing.ResolvingGrammarGenerator;
import org.apache.avro.util.internal.Accessor;
import org.jspecify.annotations.Nullable;

/** Writes a struct, a map or JSON text as a record. */
final class RecordWriter implements DatumWriter {
    /** Stands for a field whose bytes are already in the output. */
    record Written(int from, int to) {}

    final FieldMatcher matcher;
    final ExpectedKeys names;

    /** Filled after construction, since a record can hold itself. */
    final SlotWriter[] writers;

    private final Schema schema;
    private final WhenAbsent whenAbsent;
    private final List<Optional<byte[]>> defaults;
    private final Containers.FieldVisitor<RuntimeException> leaveOut;

    RecordWriter(Schema schema, FieldPath path, WhenAbsent whenAbsent, UndeclaredFields undeclared) {
        this.schema = schema;
        this.whenAbsent = whenAbsent;
        this.matcher = matcherOf(schema);
        this.names = new ExpectedKeys(namesOf(schema));
        this.writers = new SlotWriter[schema.getFields().size()];
        this.defaults =
                schema.getFields().stream().map(RecordWriter::encodedDefault).toList();
        Consumer<String> policy = undeclared.at(path, namesOf(schema));
        this.leaveOut = (name, value) -> policy.accept(name);
    }

    static List<String> namesOf(Schema record) {
        return record.getFields().stream().map(Schema.Field::name).toList();
    }

    static FieldMatcher matcherOf(Schema record) {
        return FieldMatcher.of(
                namesOf(record), field -> record.getFields().get(field).aliases());
    }

    /** Empty also for a default of the wrong type, or one that holds itself, which old schemas in a registry have. */
    static Optional<byte[]> encodedDefault(Schema.Field field) {
        if (!field.hasDefaultValue()) {
            return Optional.empty();
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
        try {
            ResolvingGrammarGenerator.encode(encoder, field.schema(), Accessor.defaultValue(field));
            return Optional.of(bytes.toByteArray());
        } catch (IOException | RuntimeException | StackOverflowError e) {
            return Optional.empty();
        }
    }

    @Override
    public void write(@Nullable Object given, Encoding encoding) {
        Object value = encoding.parsed(given);
        if (value instanceof Struct struct && matcher.matchesInOrder(struct.getSpec())) {
            writeInOrder(struct, encoding);
            return;
        }
        if (value == null || !Containers.isObject(value)) {
            throw Mismatch.of("an object", given);
        }
        @Nullable
        Object[] values =
                matcher.arrange(value, encoding.isTrial() ? (name, extra) -> encoding.charge(Costs.DROPPED) : leaveOut);
        encoding.enter();
        for (int i = 0; i < values.length; i++) {
            writeField(i, values[i] instanceof Absent ? standIn((Struct) value, i) : values[i], encoding);
        }
        encoding.leave();
    }

    private void writeInOrder(Struct struct, Encoding encoding) {
        encoding.enter();
        for (int i = 0; i < writers.length; i++) {
            Object value = Containers.valueAt(struct, i);
            writeField(i, value instanceof Absent ? standIn(struct, i) : value, encoding);
        }
        encoding.leave();
    }

    /** Writes an open record from the values of the keys that matched exactly, and the other keys. */
    void writeAmong(@Nullable Object[] exact, Map<String, @Nullable Object> others, Encoding encoding) {
        @Nullable Object[] values = exact;
        if (others.keySet().stream().anyMatch(matcher::knows)) {
            for (int i = 0; i < exact.length; i++) {
                if (!(exact[i] instanceof Missing)) {
                    others.put(names.get(i), exact[i]);
                }
            }
            values = matcher.arrange(others, leaveOut);
        } else {
            others.forEach(leaveOut::visit);
        }
        for (int i = 0; i < values.length; i++) {
            if (values[i] instanceof Written bytes) {
                encoding.output.repeat(bytes.from(), bytes.to());
            } else {
                writeField(i, values[i], encoding);
            }
        }
    }

    private void writeField(int field, @Nullable Object value, Encoding encoding) {
        try {
            if (value instanceof Missing) {
                writeMissing(field, encoding);
            } else {
                writers[field].write(value, encoding);
            }
        } catch (BadValueException e) {
            throw e.inField(names.get(field));
        }
    }

    private @Nullable Object standIn(Struct event, int field) {
        return switch (whenAbsent) {
            case NULL -> null;
            case OMIT -> Missing.VALUE;
            case FAIL -> {
                List<String> attributes = Attributes.names(event.getSpec());
                throw Mismatch.absent(attributes.get(matcher.sourcesAmong(attributes)[field]));
            }
        };
    }

    private void writeMissing(int field, Encoding encoding) {
        encoding.charge(Costs.SLIGHT);
        Optional<byte[]> encoded = defaults.get(field);
        Schema type = schema.getFields().get(field).schema();
        if (encoded.isPresent()) {
            encoding.output.writeFixed(encoded.get());
        } else if (type.isNullable()) {
            writers[field].write(null, encoding);
        } else {
            throw new BadValueException(
                    "expected " + AvroKind.describe(type) + ", but the field is missing and has no default");
        }
    }
}
