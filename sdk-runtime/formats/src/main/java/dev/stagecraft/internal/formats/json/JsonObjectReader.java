package dev.stagecraft.internal.formats.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.internal.formats.values.Containers;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.ExpectedKeys;
import dev.stagecraft.internal.formats.values.FieldMatcher;
import dev.stagecraft.internal.formats.values.FieldMatcher.Missing;
import dev.stagecraft.internal.formats.values.FieldPath;
import dev.stagecraft.internal.formats.values.JsonInput;
import dev.stagecraft.internal.formats.values.JsonInput.TokenReader;
import dev.stagecraft.internal.formats.values.Mismatch;
import dev.stagecraft.internal.formats.values.StructPlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a JSON object into the values of a spec. It is thread-safe. */
public final class JsonObjectReader {
    private final StructPlan plan;
    private final FieldMatcher matcher;
    private final ExpectedKeys names;
    private final TokenReader[] readers;
    private final int rest;

    /** At 0 the attribute that last came first, and after that the one that followed each. Only a guess, so threads may race. */
    private final int[] successors;

    public JsonObjectReader(EventSpec spec, ConversionRules rules, FieldPath path) {
        this.plan = new StructPlan(spec, rules, path);
        this.matcher = plan.matcher();
        this.names = new ExpectedKeys(Attributes.names(spec));
        this.readers = spec.getAttrs().stream()
                .map(attr -> JsonReaders.of(attr.getType(), rules, path.field(attr.getName())))
                .toArray(TokenReader[]::new);
        this.rest = Containers.restOf(spec);
        this.successors = IntStream.rangeClosed(0, spec.getNoAttrs()).toArray();
    }

    /**
     * Reads the object that starts at the current token.
     *
     * @param partial whether a missing field is absent rather than null
     */
    public @Nullable Object[] read(JsonParser parser, boolean partial) throws IOException {
        requireObject(parser);
        @Nullable Object[] values = plan.newValues();
        Map<String, @Nullable Object> others = null;
        boolean loose = false;
        int previous = -1;
        int next = successors[0];
        for (boolean expected = names.isNext(next, parser);
                parser.hasToken(JsonToken.FIELD_NAME);
                expected = names.isNext(next, parser)) {
            String name = parser.currentName();
            parser.nextToken();
            int attribute = expected && next != rest ? next : matcher.exactly(name);
            if (attribute >= 0) {
                readAttribute(parser, attribute, values);
                if (attribute != next) {
                    successors[previous + 1] = attribute;
                }
                previous = attribute;
                next = successors[attribute + 1];
                continue;
            }
            // A name in another letter case has to wait for the end: the exact one may still come.
            boolean candidate = matcher.knows(name);
            if (candidate || plan.keepsUndeclared()) {
                others = others == null ? new LinkedHashMap<>() : others;
                JsonInput.put(others, name, parser, JsonInput::value);
                loose |= candidate;
            } else {
                plan.leaveOut(name);
                parser.skipChildren();
            }
        }
        if (loose) {
            matchLoosely(values, requireNonNull(others));
        }
        plan.complete(values, others, partial);
        return values;
    }

    public static void requireObject(JsonParser parser) throws IOException {
        if (!parser.hasToken(JsonToken.START_OBJECT)) {
            throw Mismatch.of("a JSON object", JsonInput.value(parser));
        }
    }

    private void readAttribute(JsonParser parser, int attribute, @Nullable Object[] values) throws IOException {
        if (!(values[attribute] instanceof Missing)) {
            throw JsonInput.duplicate(names.get(attribute));
        }
        try {
            values[attribute] = readers[attribute].read(parser);
        } catch (BadValueException e) {
            throw e.inField(names.get(attribute));
        }
    }

    private void matchLoosely(@Nullable Object[] values, Map<String, @Nullable Object> others) {
        List<String> given = new ArrayList<>(others.keySet());
        for (int i = 0; i < values.length; i++) {
            if (!(values[i] instanceof Missing)) {
                given.add(names.get(i));
            }
        }
        int[] sources = matcher.sourcesAmong(given);
        for (int i = 0; i < values.length; i++) {
            if (values[i] instanceof Missing && sources[i] >= 0) {
                values[i] = plan.convert(i, others.remove(given.get(sources[i])));
            }
        }
        if (!plan.keepsUndeclared()) {
            others.keySet().forEach(plan::leaveOut);
        }
    }
}
