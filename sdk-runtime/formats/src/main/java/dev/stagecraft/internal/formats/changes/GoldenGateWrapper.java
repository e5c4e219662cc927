package dev.stagecraft.internal.formats.changes;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.internal.formats.avro.AvroPayloads;
import dev.stagecraft.internal.formats.connect.Payload;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.SchemaNormalization;

/**
 * Takes off the record that GoldenGate puts around plain Avro under {@code wrapMessageInGenericAvroMessage}. A message
 * without it is read as it is.
 */
final class GoldenGateWrapper implements Payload.Reader {
    private static final Payload.Reader WRAPPERS = AvroPayloads.bare(SchemaBuilder.record("generic_wrapper")
            .fields()
            .requiredString("table_name")
            .requiredLong("schema_fingerprint")
            .requiredBytes("payload")
            .endRecord());

    private final Payload.Reader bare;
    private final long fingerprint;

    GoldenGateWrapper(Schema schema, Payload.Reader bare) {
        this.bare = bare;
        this.fingerprint = SchemaNormalization.parsingFingerprint64(schema);
    }

    @Override
    public Payload read(byte[] message) {
        Map<?, ?> wrapper;
        try {
            wrapper = (Map<?, ?>) requireNonNull(WRAPPERS.read(message).content());
        } catch (BadValueException notWrapped) {
            return bare.read(message);
        }
        if (wrapper.get("schema_fingerprint") instanceof Long given && given == fingerprint) {
            return bare.read((byte[]) requireNonNull(wrapper.get("payload")));
        }
        try {
            // A record of its own can happen to read as a wrapper.
            return bare.read(message);
        } catch (BadValueException e) {
            throw new OtherSchemaException(String.valueOf(wrapper.get("table_name")));
        }
    }

    /** The message is of a table whose schema is not the given one. */
    static final class OtherSchemaException extends RuntimeException {
        private static final long serialVersionUID = 1;

        final String table;

        OtherSchemaException(String table) {
            super(table, null, false, false);
            this.table = table;
        }
    }
}
