package dev.stagecraft.internal.core.sources;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.api.internal.values.ArrayStruct;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.core.events.Envelope;
import dev.stagecraft.internal.core.events.MessageKey;
import dev.stagecraft.internal.core.events.RowIds;
import dev.stagecraft.internal.core.events.RowMark;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.events.TableShape;
import dev.stagecraft.internal.core.stored.SortKeys;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.changes.DebeziumDecoder;
import dev.stagecraft.internal.formats.connect.Payload;
import dev.stagecraft.internal.formats.values.Notation;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says which row each record of a source sets or deletes. */
public final class SourceTable {
    private static final Logger LOG = LoggerFactory.getLogger(SourceTable.class);

    private final Shape source;
    private final EventSpec keySpec;
    private final int[] positions;
    private final DataType keyType;
    private final @Nullable RowDecoder keyDecoder;
    private final List<Converter> keyParts;
    private final boolean fillsWithNull;
    private final boolean takesTombstones;

    /**
     *  @throws ConfigurationException if the options make no table
     */
    public SourceTable(Shape source, RowKeys rowKeys, WhenAbsent whenAbsent, boolean takesTombstones) {
        if (whenAbsent == WhenAbsent.OMIT) {
            throw new ConfigurationException("whenAbsent: a row of a table is whole, so choose fail or null");
        }
        this.source = source;
        this.positions = rowKeys.columns().stream()
                .mapToInt(source.spec()::resolve)
                .distinct()
                .toArray();
        this.keySpec = EventSpec.of(Arrays.stream(positions)
                .mapToObj(source.spec()::getAttr)
                .map(attr -> AttrSpec.of(attr.getName(), attr.getType().withNullable(true)))
                .toList());
        this.keyType = positions.length == 0
                ? source.keyType()
                : positions.length == 1 ? keySpec.getAttr(0).getType() : DataType.struct(keySpec);
        this.keyDecoder = positions.length == 0 ? null : rowKeys.decoder().apply(keySpec);
        this.keyParts = keySpec.getAttrs().stream().map(rowKeys.converter()).toList();
        this.fillsWithNull = whenAbsent == WhenAbsent.NULL;
        this.takesTombstones = takesTombstones;
    }

    public Shape shape() {
        return source.asTable(keyType, new TableShape(Attributes.names(keySpec), true, true));
    }

    public boolean isByMessageKey() {
        return positions.length == 0;
    }

    public boolean isChangeData() {
        return source.changeData();
    }

    public boolean fillsWithNull() {
        return fillsWithNull;
    }

    /**
     * The event with its row's id, and its row key as its key.
     *
     * @throws BadValueException if it has no such key
     */
    public RuntimeEvent mark(RuntimeEvent event) {
        @Nullable
        Object[] parts = Arrays.stream(positions).mapToObj(event::stored).toArray();
        Object key = keyOf(parts, event.envelope().key());
        if (takesTombstones && !event.isDelete() && positions.length > 0) {
            requireKeyOfMessage(key, event.envelope().key());
        }
        RowMark given = event.envelope().row();
        RowMark row = RowMark.of(RowIds.of(new SortKeys().add(key, false).toBytes()));
        return event.in(
                event.envelope().withKey(MessageKey.of(key)).withRow(given == null ? row : row.saying(given.signal())));
    }

    /** The event of a dead letter, before it is {@linkplain #mark marked}. */
    public static RuntimeEvent replayed(RuntimeEvent event) {
        return event.marked(RowMark.unnamed(RowMark.Signal.REPLAYED));
    }

    /** A tombstone has only its message's key, and would delete another row or none. */
    private void requireKeyOfMessage(Object key, MessageKey messageKey) {
        boolean agrees;
        try {
            agrees = messageKey.value() == null || Values.equal(key, keyOf(absent(positions.length), messageKey));
        } catch (BadValueException e) {
            agrees = false;
        }
        if (!agrees) {
            throw new BadValueException("the message's key is not its primary key " + Values.show(key)
                    + ", so no tombstone could find this row; "
                    + (source.changeData() ? "" : "leave out primaryKey to go by the messages' keys, or ")
                    + "set tombstones: drop");
        }
    }

    /** For a record that has failed: an event for each row that it can still be seen to change. */
    public List<RuntimeEvent> failuresOf(SourceRecord record) {
        List<@Nullable Object[]> keys = keysIn(record);
        Envelope envelope = new Envelope(
                        keyOf(record),
                        Envelope.nanosOf(record.position().getTimestamp()),
                        List.of(),
                        record.position(),
                        true)
                .withRow(RowMark.unnamed(RowMark.Signal.FAILED));
        return keys.stream()
                .map(parts -> {
                    @Nullable Object[] values = absent(source.spec().getNoAttrs());
                    IntStream.range(0, positions.length).forEach(i -> values[positions[i]] = parts[i]);
                    return new RuntimeEvent(source.spec(), values, envelope);
                })
                .toList();
    }

    private static MessageKey keyOf(SourceRecord record) {
        try {
            return record.events().stream()
                    .findFirst()
                    .map(event -> event.envelope().key())
                    .orElseGet(record::key);
        } catch (BadValueException e) {
            return record.key();
        }
    }

    /** From the whole record, or else from its key's attributes alone; where neither reads, the message's key may still tell. */
    private List<@Nullable Object[]> keysIn(SourceRecord record) {
        try {
            return record.events().stream()
                    .map(event ->
                            Arrays.stream(positions).mapToObj(event::stored).toArray())
                    .toList();
        } catch (BadValueException whole) {
            byte[] value = record.original().value();
            try {
                if (keyDecoder != null && value != null) {
                    return keyDecoder.decode(value).stream()
                            .map(row -> row.values())
                            .toList();
                }
            } catch (BadValueException | ConfigurationException ofKey) {
                LOG.debug("The key of the record at {} cannot be read either", record.position(), ofKey);
            }
            return List.<@Nullable Object[]>of(absent(positions.length));
        }
    }

    private static @Nullable Object[] absent(int length) {
        return Collections.nCopies(length, (Object) Absent.VALUE).toArray();
    }

    private Object keyOf(@Nullable Object[] parts, MessageKey messageKey) {
        for (int i = 0; i < parts.length; i++) {
            if (parts[i] == Absent.VALUE) {
                parts[i] = fromMessageKey(keySpec.getAttr(i), messageKey);
            }
        }
        Object key =
                parts.length == 0 ? messageKey.value() : parts.length == 1 ? parts[0] : new ArrayStruct(keySpec, parts);
        if (key == null) {
            throw parts.length == 0
                    ? new BadValueException(
                            "the message has no key, which a row of a table needs; or give the source a primaryKey")
                    : new BadValueException(
                            keySpec.getAttr(0).getName(), "this is the table's primary key, so it needs a value");
        }
        return key;
    }

    /** As for a tombstone. A key that was left as text may be JSON all the same, as Debezium's is. */
    private @Nullable Object fromMessageKey(AttrSpec part, MessageKey messageKey) {
        Object key = messageKey.value();
        if (key instanceof String text
                && text.startsWith("{")
                && !(positions.length == 1
                        && part.getType().getKind() == DataType.Kind.STRING
                        && !source.changeData())) {
            key = DebeziumDecoder.keys(Payload::ofJson, DataType.JSON, Notation.UNSTATED)
                    .decode(text.getBytes(UTF_8));
        }
        Map<String, @Nullable Object> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        if (key instanceof Struct struct) {
            Attributes.names(struct.getSpec()).forEach(name -> fields.put(name, struct.get(name)));
        } else if (key instanceof Map<?, ?> object) {
            object.forEach((name, value) -> fields.put(String.valueOf(name), value));
        } else if (key != null && positions.length == 1 && !source.changeData()) {
            fields.put(part.getName(), key);
        }
        if (!fields.containsKey(part.getName())) {
            throw new BadValueException(
                    part.getName(),
                    "this is part of the table's primary key, and neither the record nor its key holds it");
        }
        return keyParts.get(keySpec.indexOf(part.getName())).convert(fields.get(part.getName()));
    }
}
