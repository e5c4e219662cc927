package dev.stagecraft.internal.core.codecs;

import dev.stagecraft.api.Codec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.RegistrySchema;
import dev.stagecraft.api.TopicRegistry;
import dev.stagecraft.internal.formats.avro.OnceCache;
import dev.stagecraft.internal.formats.avro.SchemaStore;
import dev.stagecraft.internal.formats.avro.WireFormat;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The registry as a plugin's format sees it. */
final class PluginRegistry implements TopicRegistry {
    private final FormatUse use;
    private final SchemaStore store;
    private final String type;
    private final boolean registers;

    /** @param registers false before the run, when a schema is only checked */
    PluginRegistry(FormatUse use, String type, boolean registers) {
        this.use = use;
        this.store = use.cluster().registry().store();
        this.type = type;
        this.registers = registers;
    }

    @Override
    public @Nullable RegistrySchema latest() {
        return latestOf(subjectToRead()).map(SchemaStore.Stored::schema).orElse(null);
    }

    @Override
    public Codec.Reader reader(Function<RegistrySchema, Codec.Reader> compile) {
        String subject = subjectToRead();
        OnceCache<WireFormat.Prefix, Codec.Reader> readers = new OnceCache<>();
        Function<WireFormat.Prefix, Codec.Reader> fetch = prefix -> compile.apply(
                (prefix.guid() == null ? store.byId(prefix.id(), subject) : store.byGuid(prefix.guid(), subject))
                        .readAs(type)
                        .schema());
        return message -> {
            WireFormat.Prefix prefix = WireFormat.prefixOf(message);
            return readers.get(prefix, fetch).read(Arrays.copyOfRange(message, prefix.length(), message.length));
        };
    }

    @Override
    public Codec.Writer writer(
            Function<@Nullable RegistrySchema, RegistrySchema> own, Function<RegistrySchema, Codec.Writer> compile) {
        if (store.namesSchemaInHeader(use.role())) {
            throw new ConfigurationException(use.role()
                    + ".schema.id.serializer names the schema in a header, which only the format avro writes");
        }
        SchemaStore.Stored schema =
                Optional.ofNullable(use.subject()).flatMap(this::latestOf).orElseGet(() -> schemaFor(own));
        return new Framed(WireFormat.header(schema.id()), compile.apply(schema.schema()));
    }

    private SchemaStore.Stored schemaFor(Function<@Nullable RegistrySchema, RegistrySchema> successor) {
        RegistrySchema first = successor.apply(null);
        String subject = store.subjectOf(
                use.topic(),
                use.role(),
                strategy -> strategy.subjectOfRecord(use.topic(), use.role(), first.getRecordName()));
        Optional<SchemaStore.Stored> pinned = store.pinned(subject);
        if (pinned.isPresent()) {
            return pinned.get().usedAs(type, subject);
        }
        RegistrySchema own = store.latest(subject)
                .map(latest -> successor.apply(latest.usedAs(type, subject).schema()))
                .orElse(first);
        List<String> reasons = registers ? List.of() : store.incompatibilities(subject, type, own);
        SchemaStore.refusalOf(subject, reasons).ifPresent(refusal -> {
            throw new ConfigurationException(refusal);
        });
        return new SchemaStore.Stored(registers ? store.register(subject, type, own) : 0, type, own);
    }

    private Optional<SchemaStore.Stored> latestOf(String subject) {
        Optional<SchemaStore.Stored> latest = store.latest(subject);
        if (latest.isEmpty() && use.subject() != null) {
            throw new ConfigurationException("the registry has no subject \"" + subject + "\"");
        }
        return latest.map(found -> found.usedAs(type, subject));
    }

    private String subjectToRead() {
        String named = use.subject();
        return named != null ? named : use.cluster().registry().subjectOf(use.topic(), use.role(), null);
    }

    private static final class Framed implements Codec.Writer {
        private final byte[] prefix;
        private final Codec.Writer content;

        Framed(byte[] prefix, Codec.Writer content) {
            this.prefix = prefix;
            this.content = content;
        }

        @Override
        public DataType type() {
            return content.type();
        }

        @Override
        public byte[] write(Object value) throws Exception {
            byte[] bytes = content.write(value);
            return ByteBuffer.allocate(prefix.length + bytes.length)
                    .put(prefix)
                    .put(bytes)
                    .array();
        }
    }
}
