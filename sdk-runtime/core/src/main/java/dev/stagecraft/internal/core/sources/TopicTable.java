package dev.stagecraft.internal.core.sources;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.Table;
import dev.stagecraft.api.internal.checks.ValueCheck;
import dev.stagecraft.api.internal.values.ArrayStruct;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.stored.Packer;
import dev.stagecraft.internal.core.surroundings.Message;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A table over the values of a topic, which a host holds as they were written, under keys in one spelling. */
public final class TopicTable implements Table {
    /** A host's copy of the topic. */
    public interface Rows {
        byte @Nullable [] valueOf(byte[] key);
    }

    /**
     * A host's copy as it is written.
     *
     * @param put takes a key, and a value or null to delete
     */
    public record Copy(Rows rows, BiConsumer<byte[], byte @Nullable []> put) {}

    private final TopicSource source;
    private final Rows rows;

    private TopicTable(TopicSource source, Rows rows) {
        this.source = source;
        this.rows = rows;
    }

    public static Table of(TopicSource source, Rows rows) {
        return source.shape().changeData() ? new ChangeTable(source, rows) : new TopicTable(source, rows);
    }

    /**
     * Puts a message of the topic into a host's copy, under its key in one spelling: equal keys can be written in many ways,
     * as with another schema id.
     *
     *  @throws ConfigurationException if its key is missing or in another format, which would make every lookup miss
     */
    public static void update(Copy copy, TopicSource source, Message message, RecordPosition place) {
        if (source.shape().changeData()) {
            ChangeTable.update(copy, source, message, place);
            return;
        }
        byte[] key = message.key();
        try {
            if (key == null) {
                throw new BadValueException("it has none");
            }
            copy.put()
                    .accept(
                            new Packer()
                                    .key(source.keysOf(source.topic())
                                            .given(message.headers())
                                            .decode(key))
                                    .toBytes(),
                            source.valueOf(message));
        } catch (BadValueException e) {
            // A tombstone is how such a message is removed.
            if (message.value() != null) {
                throw new ConfigurationException(
                        "step \"%s\" cannot read the key of its table's message at %s: %s\n  correct keyFormat, or run with --skip %s"
                                .formatted(source.id(), place, e.getMessage(), place.address()));
            }
        }
    }

    @Override
    public EventSpec getSpec() {
        return source.shape().spec();
    }

    @Override
    public DataType getKeyType() {
        return source.shape().keyType();
    }

    @Override
    public List<String> getPrimaryKey() {
        return List.of();
    }

    @Override
    public @Nullable Struct get(Object key) {
        byte[] value = rows.valueOf(
                new Packer().key(ValueCheck.check(getKeyType(), key)).toBytes());
        try {
            return value == null
                    ? null
                    : new ArrayStruct(
                            getSpec(),
                            source.rowsOf(source.topic(), null, value).get(0).values());
        } catch (BadValueException e) {
            throw new BadValueException(
                    "the row of " + Values.show(key) + " in " + source.topic() + ": " + e.getMessage());
        }
    }
}
