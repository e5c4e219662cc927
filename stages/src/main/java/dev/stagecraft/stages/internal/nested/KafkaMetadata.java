package dev.stagecraft.stages.internal.nested;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Default;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventBuilder;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Header;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.stages.internal.Checks;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names are Druid's: {@code kafka.timestamp} in milliseconds, {@code kafka.topic}, {@code kafka.key}, and
 * {@code kafka.header.NAME} as text, with the last value of a header that repeats. Headers that are not listed join the
 * undeclared fields.
 *
 * <p>On a clash the payload wins. Where the input keeps undeclared fields, any of them may be that clash, so the added
 * attributes are {@code json}.
 */
@Stage(
        name = "kafka-metadata",
        description = "Adds the timestamp, topic, key and headers of the message as attributes.",
        options = KafkaMetadata.Options.class,
        seesDeletes = true)
public final class KafkaMetadata implements EventProcessor {
    /**
     * @param add what to add
     * @param prefix the start of every name
     * @param headers the only headers to add, each as an attribute of its own; by default all
     * @param binaryHeaders what to do with a header that is not UTF-8 text
     */
    public record Options(
            @Default("[timestamp, topic, key, headers]") List<Part> add,
            @Default("kafka.") String prefix,
            @Nullable List<String> headers,
            @Default("fail") BinaryHeaders binaryHeaders) {
        public Options {
            Checks.require(headers == null || add.contains(Part.HEADERS), "\"headers\" needs headers in \"add\"");
        }

        private String nameOf(String header) {
            return prefix + "header." + header;
        }

        private boolean addsEveryHeader() {
            return headers == null && add.contains(Part.HEADERS);
        }
    }

    /** What a message has beside its value. */
    public enum Part {
        TIMESTAMP,
        TOPIC,
        PARTITION,
        OFFSET,
        KEY,
        HEADERS
    }

    /** What becomes of a header that is not text. */
    public enum BinaryHeaders {
        FAIL,
        BASE64,
        OMIT
    }

    private record Column(String name, DataType type, Function<Event, @Nullable Object> value) {}

    private ProcessorContext context;
    private Options options;
    private List<Column> columns;
    private Converter toJson;
    private @Nullable String undeclared;

    @Override
    public void plan(PlanContext plan) {
        plan.keepsTime();
        plan.outputsPerEvent(PlanContext.Outputs.AT_MOST_ONE);
        Options given = plan.options(Options.class);
        boolean open = Undeclared.in(plan.inputSpec()).isPresent();
        List<AttrSpec> attrs = new ArrayList<>();
        columnsOf(plan, given)
                .forEach(column -> attrs.add(AttrSpec.of(column.name(), open ? DataType.JSON : column.type())));
        if (given.addsEveryHeader()) {
            attrs.add(Undeclared.attributeFor(plan.inputSpec(), plan.inputSpec().getAttrs()));
        }
        plan.output(EventSpec.upstreamAnd(attrs));
    }

    private static List<Column> columnsOf(StageContext stage, Options options) {
        return options.add().stream()
                .flatMap(part -> {
                    String name = options.prefix() + part.name().toLowerCase(Locale.ROOT);
                    return switch (part) {
                        case TIMESTAMP ->
                            Stream.of(new Column(
                                    name,
                                    DataType.LONG,
                                    event -> event.getPosition().getTimestamp().toEpochMilli()));
                        case TOPIC ->
                            Stream.of(new Column(
                                    name,
                                    DataType.STRING,
                                    event -> event.getPosition().getTopic()));
                        case PARTITION ->
                            Stream.of(new Column(
                                    name,
                                    DataType.INT,
                                    event -> event.getPosition().getPartition()));
                        case OFFSET ->
                            Stream.of(new Column(
                                    name,
                                    DataType.LONG,
                                    event -> event.getPosition().getOffset()));
                        case KEY ->
                            Stream.of(new Column(name, stage.inputKeyType().withNullable(true), Event::getKey));
                        case HEADERS ->
                            requireNonNullElse(options.headers(), List.<String>of()).stream()
                                    .map(header -> new Column(
                                            options.nameOf(header),
                                            DataType.STRING,
                                            event -> lastHeader(event, header, options)));
                    };
                })
                .filter(column -> stage.inputSpec().indexOf(column.name()) < 0)
                .toList();
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        this.context = context;
        this.options = context.options(Options.class);
        this.columns = columnsOf(context, options);
        this.toJson = context.converter(DataType.JSON);
        this.undeclared =
                Undeclared.in(context.inputSpec()).map(AttrSpec::getName).orElse(null);
    }

    @Override
    public Event processEvent(Event event) {
        EventBuilder output = context.newEvent();
        Map<?, ?> payload = undeclared != null && event.get(undeclared) instanceof Map<?, ?> fields ? fields : Map.of();
        for (Column column : columns) {
            Object value = payload.containsKey(column.name())
                    ? payload.get(column.name())
                    : column.value().apply(event);
            output.set(column.name(), undeclared == null ? value : toJson.convert(value));
        }
        if (options.addsEveryHeader()) {
            Map<Object, @Nullable Object> all = new LinkedHashMap<>(payload);
            Map<String, Header> last = new LinkedHashMap<>();
            event.getHeaders().forEach(header -> last.put(options.nameOf(header.getName()), header));
            last.keySet().removeIf(payload::containsKey);
            last.forEach((name, header) -> {
                String text = textOf(header, options);
                if (text != null || header.getValue() == null) {
                    all.put(name, text);
                }
            });
            output.set(Undeclared.in(context.outputSpec()).orElseThrow().getName(), all);
        }
        return output.build();
    }

    private static @Nullable String lastHeader(Event event, String name, Options options) {
        return event.getHeaders().stream()
                .filter(header -> header.getName().equals(name))
                .reduce((earlier, later) -> later)
                .map(header -> textOf(header, options))
                .orElse(null);
    }

    private static @Nullable String textOf(Header header, Options options) {
        byte[] bytes = header.getValue();
        try {
            return bytes == null
                    ? null
                    : UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            return switch (options.binaryHeaders()) {
                case FAIL ->
                    throw new BadValueException(
                            options.nameOf(header.getName()),
                            "the header is not UTF-8 text; set binaryHeaders to base64 or omit");
                case BASE64 -> Base64.getEncoder().encodeToString(bytes);
                case OMIT -> null;
            };
        }
    }
}
