package dev.stagecraft.internal.core.codecs;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Codec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.Format;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.api.FormatContext;
import dev.stagecraft.api.FormatPlugin;
import dev.stagecraft.api.Resources;
import dev.stagecraft.api.TopicRegistry;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.core.plugins.LinkageProblems;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.storage.ResourceCache;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.core.yaml.RecordBinder;
import dev.stagecraft.internal.core.yaml.ScalarTypes;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.ValueEncoder;
import dev.stagecraft.internal.formats.values.Containers;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.FieldMatcher;
import dev.stagecraft.internal.formats.values.Mismatch;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** A plugin's format with its options. Its code runs as a stage's does: behind its class loader, and with its failures sorted. */
public final class PluginFormat {
    /** The formats that any key or value can have without a plugin. */
    public static final List<String> PLAIN =
            Arrays.stream(Format.values()).map(Format::getName).toList();

    private record NoOptions() {}

    private final String name;
    private final Codec codec;
    private final Record options;
    private final Resources resources;

    /**
     * @param builtIn the other formats that could stand in its place, for a message
     * @throws ConfigurationException if there is no such format, or its options are wrong
     */
    public PluginFormat(FormatChoice choice, List<String> builtIn, PluginCatalog catalog, ResourceCache files) {
        this.name = choice.getName();
        this.codec = catalog.format(name, builtIn);
        this.resources = files.seenBy(codec.getClass().getClassLoader());
        Class<? extends Record> declared =
                codec.getClass().getAnnotation(FormatPlugin.class).options();
        Class<? extends Record> type = declared == Record.class ? NoOptions.class : declared;
        Problems problems = new Problems();
        Record bound = new RecordBinder(new ScalarTypes(files.base()), problems, "option")
                .bind(Node.of(choice.getOptions(), new Location(name, 1, 1)), type);
        if (bound == null) {
            throw new ConfigurationException("the format " + name + ": " + String.join("\n", problems.messages()));
        }
        this.options = bound;
    }

    /** The format that reads schemas of a registry's type: the one of the same name, but for JSON's. */
    public static FormatChoice forSchemaType(String schemaType) {
        return FormatChoice.of(schemaType.equals("JSON") ? "json-schema" : schemaType);
    }

    /** Empty if the format cannot tell. */
    public Optional<DataType> type(FormatUse use) {
        return setUp(() -> Optional.ofNullable(codec.type(new Context(use, false))));
    }

    /** Gives values as the format's reader does, which the caller converts to the type. */
    public ValueDecoder decoder(FormatUse use, DataType type) {
        Codec.Reader reader = setUp(() -> codec.reader(new Context(use, false), type));
        return bytes -> onRecord(() -> Optional.ofNullable(reader.read(bytes))).orElse(null);
    }

    /** Why values of a type cannot be written. It registers nothing. */
    public List<String> problems(FormatUse use, DataType type) {
        return misfits(
                type, setUp(() -> codec.writer(new Context(use, false), type).type()), use);
    }

    /** Registers the schema, if there is one to register. */
    public ValueEncoder encoder(FormatUse use, DataType type, WhenAbsent whenAbsent) {
        Codec.Writer writer = setUp(() -> codec.writer(new Context(use, true), type));
        DataType written = setUp(writer::type).withNullable(false);
        Converter converter = Converters.to(written, use.undeclared());
        boolean spreads = type.getKind() != DataType.Kind.STRUCT
                || written.getKind() != DataType.Kind.STRUCT
                || FieldMatcher.of(written.getFields()).spreads(type.getFields());
        return value -> {
            Object converted = requireNonNull(
                    converter.convert(value instanceof Event event ? captured(event, whenAbsent, spreads) : value));
            return onRecord(() -> requireNonNull(writer.write(converted), "its writer gave null"));
        };
    }

    private List<String> misfits(DataType from, DataType to, FormatUse use) {
        if (from.getKind() != DataType.Kind.STRUCT || to.getKind() != DataType.Kind.STRUCT) {
            return Converters.canConvert(from, to)
                    ? List.of()
                    : List.of("the format " + name + " writes " + to + " here");
        }
        List<String> problems = new ArrayList<>();
        FieldMatcher matcher = FieldMatcher.of(to.getFields());
        int[] sources = matcher.sourcesAmong(Attributes.names(from.getFields()));
        for (int i = 0; i < sources.length; i++) {
            AttrSpec field = to.getFields().getAttr(i);
            DataType given =
                    sources[i] < 0 ? null : from.getFields().getAttr(sources[i]).getType();
            if (given == null
                    && !field.getType().isNullable()
                    && !field.isRest()
                    && Containers.restOf(from.getFields()) < 0) {
                problems.add(field.getName() + ": the schema needs this field, but there is no such attribute");
            } else if (given != null && !Converters.canConvert(given, field.getType())) {
                problems.add(field.getName() + ": " + given + " cannot be written as " + field.getType());
            }
        }
        if (use.undeclared().choice() == ExtraFields.FAIL && Containers.restOf(to.getFields()) < 0) {
            from.getFields().getAttrs().stream()
                    .filter(attr -> !attr.isRest() && matcher.fieldOf(attr.getName()) < 0)
                    .forEach(attr -> problems.add(attr.getName() + ": the schema has no such field"));
        }
        return problems;
    }

    /** @param spreads false where the undeclared fields stay together, since the schema has a field named like their holder */
    private static Map<String, @Nullable Object> captured(Event event, WhenAbsent whenAbsent, boolean spreads) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        Containers.FieldVisitor<RuntimeException> capture = (attribute, value) -> {
            if (!(value instanceof Absent)) {
                fields.put(attribute, value);
            } else if (whenAbsent == WhenAbsent.FAIL) {
                throw Mismatch.absent(attribute);
            } else if (whenAbsent == WhenAbsent.NULL) {
                fields.put(attribute, null);
            }
        };
        if (spreads) {
            Containers.forEachField(event, capture);
        } else {
            for (int i = 0; i < event.getSpec().getNoAttrs(); i++) {
                capture.visit(event.getSpec().getAttr(i).getName(), Containers.valueAt(event, i));
            }
        }
        return fields;
    }

    private <T> T setUp(Callable<T> call) {
        try {
            return onRecord(call);
        } catch (BadValueException e) {
            throw new ConfigurationException(String.valueOf(e.getMessage()), e);
        }
    }

    private <T> T onRecord(Callable<T> call) {
        Thread thread = Thread.currentThread();
        ClassLoader previous = thread.getContextClassLoader();
        thread.setContextClassLoader(codec.getClass().getClassLoader());
        try {
            return call.call();
        } catch (BadValueException | ConfigurationException | TransientException e) {
            throw e;
        } catch (Exception e) {
            BadValueException bad = new BadValueException("the format " + name + " failed: " + e);
            bad.addSuppressed(e);
            throw bad;
        } catch (LinkageError e) {
            throw LinkageProblems.explain("the format \"" + name + "\"", e);
        } finally {
            thread.setContextClassLoader(previous);
        }
    }

    private final class Context implements FormatContext {
        private final FormatUse use;
        private final boolean registers;

        Context(FormatUse use, boolean registers) {
            this.use = use;
            this.registers = registers;
        }

        @Override
        public String topic() {
            return use.topic();
        }

        @Override
        public boolean isKey() {
            return use.role().equals("key");
        }

        @Override
        public <T extends Record> T options(Class<T> type) {
            return type.cast(options);
        }

        @Override
        public @Nullable URI schemaFile() {
            return use.schemaFile();
        }

        @Override
        public Resources resources() {
            return resources;
        }

        @Override
        public Converter converter(DataType target) {
            return Converters.to(target, use.undeclared());
        }

        @Override
        public TopicRegistry registry(String schemaType) {
            return new PluginRegistry(use, schemaType, registers);
        }
    }
}
