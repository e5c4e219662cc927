package dev.stagecraft.internal.core.letters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.core.events.Envelope;
import dev.stagecraft.internal.core.events.MessageKey;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RowMark;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.codecs.ValueDecoders;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.Texts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The JSON of a letter that holds an event or a timer. */
public final class LetterBody {
    private static final Converter OUTLINE = Converters.to(DataType.parse("""
            struct<chain:string not null, partition:int not null, before:string, after:string, time:timestamp not null,
              domain:string, key:json, delete:boolean, absent:array<string not null>, attributes:map<json>, row:bytes,
            location:bytes> not null"""));

    private final Letter letter;
    private final Struct body;

    private LetterBody(Letter letter, Struct body) {
        this.letter = letter;
        this.body = body;
    }

    /** @throws ConfigurationException if it is malformed */
    public static LetterBody of(Letter letter) {
        try {
            byte[] value = requireNonNullElse(letter.content().value(), new byte[0]);
            return new LetterBody(letter, (Struct) requireNonNull(
                    OUTLINE.convert(ValueDecoders.json(DataType.JSON).decode(value))));
        } catch (BadValueException e) {
            throw new ConfigurationException("the dead letter's " + letter.form() + " is malformed: " + e.getMessage());
        }
    }

    /** A key that still has its bytes is the message's; any other is in the JSON, and the message has it as text. */
    public static Message write(RuntimeEvent event, Place place) {
        Envelope envelope = event.envelope();
        Map<String, @Nullable Object> body = outline(place, envelope.time());
        byte[] key = envelope.key().bytes();
        Object keyValue = key == null ? envelope.key().value() : null;
        if (keyValue != null) {
            body.put("key", keyValue);
            key = Texts.toText(keyValue).getBytes(UTF_8);
        }
        Map<String, @Nullable Object> attributes = new LinkedHashMap<>();
        List<String> absent = new ArrayList<>();
        for (String name : Attributes.names(event.getSpec())) {
            if (event.isAbsent(name)) {
                absent.add(name);
            } else {
                attributes.put(name, event.get(name));
            }
        }
        body.put("delete", envelope.delete());
        body.put("absent", absent);
        body.put("attributes", attributes);
        RowMark row = envelope.row();
        if (row != null) {
            body.put("row", row.id());
            body.put("location", row.location());
        }
        return new Message(
                envelope.position().topic(),
                key,
                Json.writeBytes(body, WhenAbsent.FAIL),
                envelope.headers(),
                envelope.position().timestamp());
    }

    public static Message write(
            TimeDomain domain, long time, @Nullable Object[] keyParts, Place place, RecordPosition position) {
        Map<String, @Nullable Object> body = outline(place, time);
        body.put("domain", OptionScalars.choiceOf(domain.name()));
        body.put("key", Arrays.asList(keyParts));
        return new Message(
                position.topic(),
                Json.writeBytes(body.get("key"), WhenAbsent.FAIL),
                Json.writeBytes(body, WhenAbsent.FAIL),
                List.of(),
                position.timestamp());
    }

    private static Map<String, @Nullable Object> outline(Place place, long time) {
        Map<String, @Nullable Object> body = new LinkedHashMap<>();
        body.put("chain", place.chain());
        body.put("partition", place.partition());
        body.put(place.before() != null ? "before" : "after", place.before() != null ? place.before() : place.after());
        body.put("time", Instant.EPOCH.plusNanos(time));
        return body;
    }

    public Place place() {
        return new Place(
                requireNonNull(body.getString("chain")),
                requireNonNull(body.getInt("partition")),
                body.getString("before"),
                body.getString("after"));
    }

    /** In nanoseconds. */
    public long time() {
        return Envelope.nanosOf(requireNonNull(body.getInstant("time")));
    }

    public TimeDomain domain() {
        List<String> names =
                Arrays.stream(TimeDomain.values()).map(TimeDomain::name).toList();
        return TimeDomain.valueOf(names.get(OptionScalars.toChoice(String.valueOf(body.getString("domain")), names)));
    }

    /** @throws BadValueException if the timer's key does not fit these parts */
    public @Nullable Object[] keyParts(EventSpec spec) {
        if (!(body.get("key") instanceof List<?> parts) || parts.size() != spec.getNoAttrs()) {
            throw new BadValueException("the letter's key does not fit " + spec);
        }
        return IntStream.range(0, parts.size())
                .mapToObj(i -> converted(spec.getAttr(i), parts.get(i), true))
                .toArray();
    }

    /** @throws BadValueException if the event does not fit the types that its place has now */
    public RuntimeEvent event(EventSpec spec, DataType keyType, ValueDecoder keys) {
        Map<String, @Nullable Object> stored =
                new HashMap<>(requireNonNullElse(body.getMap("attributes", Object.class), Map.of()));
        requireNonNullElse(body.getList("absent", String.class), List.<String>of())
                .forEach(name -> stored.put(name, Absent.VALUE));
        refuseRenames(stored.keySet(), spec);
        boolean delete = Objects.equals(body.getBoolean("delete"), true);
        @Nullable
        Object[] values = spec.getAttrs().stream()
                .map(attr -> stored.get(attr.getName()) == Absent.VALUE
                        ? Absent.VALUE
                        : converted(attr, stored.get(attr.getName()), delete))
                .toArray();
        MessageKey key = body.get("key") == null
                ? MessageKey.encoded(
                        letter.content().key(), keys.given(letter.content().headers()))
                : MessageKey.of(converted(AttrSpec.of("_key", keyType), body.get("key"), true));
        byte[] id = body.getBytes("row");
        return new RuntimeEvent(
                spec,
                values,
                new Envelope(key, time(), letter.content().headers(), letter.position(), delete)
                        .withRow(id == null ? null : RowMark.of(id).at(body.getBytes("location"), null)));
    }

    /** An attribute may have been added or dropped since, but one of each would lose a renamed value in silence. */
    private static void refuseRenames(Set<String> stored, EventSpec spec) {
        List<String> dropped =
                stored.stream().filter(name -> spec.indexOf(name) < 0).sorted().toList();
        List<String> added = Attributes.names(spec).stream()
                .filter(name -> !stored.contains(name))
                .toList();
        if (!dropped.isEmpty() && !added.isEmpty()) {
            throw new BadValueException("the letter has " + dropped + " where the pipeline now has " + added);
        }
    }

    private static @Nullable Object converted(AttrSpec attr, @Nullable Object value, boolean mayBeNull) {
        try {
            return Converters.to(mayBeNull ? attr.getType().withNullable(true) : attr.getType())
                    .convert(value);
        } catch (BadValueException e) {
            throw e.inField(attr.getName());
        }
    }
}
