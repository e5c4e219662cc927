package dev.stagecraft.internal.core.sources;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.Table;
import dev.stagecraft.api.internal.checks.ValueCheck;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.api.internal.values.ArrayStruct;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.stored.Packer;
import dev.stagecraft.internal.core.stored.Unpacker;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.formats.Row;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table over a topic of changes. A change may lack columns, so a host holds each row whole and decoded, under its primary key. */
final class ChangeTable implements Table {
    private final TopicSource source;
    private final TopicTable.Rows rows;
    private final DataType keyType;

    ChangeTable(TopicSource source, TopicTable.Rows rows) {
        this.source = source;
        this.rows = rows;
        EventSpec spec = source.shape().spec();
        this.keyType = DataType.struct(EventSpec.of(getPrimaryKey().stream()
                .map(name -> AttrSpec.of(
                        name, spec.getAttr(spec.indexOf(name)).getType().withNullable(true)))
                .toList()));
    }

    /** @throws ConfigurationException if the change cannot be read, which would leave its row stale */
    static void update(TopicTable.Copy copy, TopicSource source, Message message, RecordPosition place) {
        if (message.value() == null) {
            return;
        }
        EventSpec spec = source.shape().spec();
        try {
            byte[] deleted = null;
            for (Row row : source.rowsOf(message)) {
                byte[] key = keyOf(source, row.values());
                if (row.delete()) {
                    deleted = copy.rows().valueOf(key);
                    copy.put().accept(key, null);
                    continue;
                }
                byte[] earlier = switch (row.origin()) {
                    case SAME_ROW -> copy.rows().valueOf(key);
                    case OLD_KEY -> deleted;
                    case NEW_ROW -> null;
                };
                @Nullable Object[] values = row.values();
                @Nullable Object[] known = earlier == null ? values : unpack(earlier, spec);
                Arrays.setAll(values, i -> values[i] instanceof Absent ? known[i] : values[i]);
                copy.put()
                        .accept(
                                key,
                                new Packer()
                                        .value(new ArrayStruct(spec, values))
                                        .toBytes());
            }
        } catch (BadValueException e) {
            throw new ConfigurationException(
                    ("step \"%s\" cannot read its table's change at %s: %s\n  correct the spec, or run with --skip %s;"
                                    + " a feed that needs a source's options is read by a source, and joined with the stage join")
                            .formatted(source.id(), place, e.getMessage(), place.address()));
        }
    }

    @Override
    public EventSpec getSpec() {
        return source.shape().spec();
    }

    @Override
    public DataType getKeyType() {
        return keyType;
    }

    @Override
    public List<String> getPrimaryKey() {
        return source.rowKeys().columns();
    }

    @Override
    public @Nullable Struct get(Object key) {
        Struct parts = (Struct) requireNonNull(ValueCheck.check(keyType, key));
        Packer packed = new Packer();
        getPrimaryKey().forEach(column -> packed.key(parts.get(column)));
        byte[] stored = rows.valueOf(packed.toBytes());
        if (stored == null) {
            return null;
        }
        @Nullable Object[] values = unpack(stored, getSpec());
        int absent = Arrays.asList(values).indexOf(Absent.VALUE);
        if (absent >= 0) {
            throw new BadValueException("the row of %s in %s: no change in the topic has captured its column %s"
                    .formatted(
                            Values.show(key),
                            source.topic(),
                            getSpec().getAttr(absent).getName()));
        }
        return new ArrayStruct(getSpec(), values);
    }

    private static byte[] keyOf(TopicSource source, @Nullable Object[] values) {
        Packer packed = new Packer();
        for (String column : source.rowKeys().columns()) {
            Object part = values[source.shape().spec().indexOf(column)];
            if (part instanceof Absent) {
                throw new BadValueException(column, "this is part of the primary key, and the change lacks it");
            }
            packed.key(part);
        }
        return packed.toBytes();
    }

    private static @Nullable Object[] unpack(byte[] row, EventSpec spec) {
        return new Unpacker(row, 0).attributes(spec);
    }
}
