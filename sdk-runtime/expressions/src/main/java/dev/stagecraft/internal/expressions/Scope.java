package dev.stagecraft.internal.expressions;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.expressions.syntax.SqlLexer;
import dev.stagecraft.internal.expressions.syntax.Syntax;
import dev.stagecraft.internal.expressions.terms.Evaluator;
import dev.stagecraft.internal.expressions.terms.Problems;
import dev.stagecraft.internal.expressions.terms.Term;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Resolves the names in one expression, and remembers which attributes they were. */
final class Scope {
    private record Metadata(DataType type, Evaluator evaluator) {}

    private final EventSpec input;
    private final Map<String, Metadata> metadata;
    private final Set<String> attributeNames;
    private final List<Integer> read = new ArrayList<>();
    private boolean readsMetadata;

    /** @param attributeNames the input's, in a set that ignores case */
    Scope(EventSpec input, Set<String> attributeNames, DataType keyType) {
        this.input = input;
        this.attributeNames = attributeNames;
        this.metadata = new TreeMap<>(Map.of(
                "_key", new Metadata(keyType, Event::getKey),
                "_time", always(DataType.TIMESTAMP, event -> Instant.ofEpochSecond(0, event.getTime())),
                "_headers", always(DataType.map(DataType.STRING), Scope::headers),
                "_topic", always(DataType.STRING, event -> event.getPosition().getTopic()),
                "_partition", always(DataType.INT, event -> event.getPosition().getPartition()),
                "_offset", always(DataType.LONG, event -> event.getPosition().getOffset()),
                "_timestamp",
                        always(DataType.TIMESTAMP, event -> event.getPosition().getTimestamp())));
    }

    /** Their positions in the spec, in the order of their first use. */
    List<Integer> attributesRead() {
        return attributesReadSince(0);
    }

    /** Whether it reads more of an event than its attributes and its key. */
    boolean readsMetadata() {
        return readsMetadata;
    }

    /** Stands for this point of the expression in {@link #attributesReadSince}. */
    int mark() {
        return read.size();
    }

    List<Integer> attributesReadSince(int mark) {
        return read.subList(mark, read.size()).stream().distinct().toList();
    }

    boolean hasAttribute(String name) {
        return attributeNames.contains(name);
    }

    Term resolve(Token token) {
        String name = Syntax.unquote(token);
        int position = Syntax.position(token);
        if (hasAttribute(name)) {
            int index = Problems.locating(position, () -> input.resolve(name));
            read.add(index);
            AttrSpec attribute = input.getAttr(index);
            return Term.reading(attribute.getName(), attribute.getType(), position, event -> event.get(index));
        }
        String lowerCase = name.toLowerCase(Locale.ROOT);
        Metadata known = metadata.get(lowerCase);
        if (known == null) {
            throw Problems.at(position, unknown(name, token.getType() == SqlLexer.DOUBLE_QUOTED));
        }
        readsMetadata |= !lowerCase.equals("_key");
        return Term.reading(lowerCase, known.type, position, known.evaluator);
    }

    private String unknown(String name, boolean doubleQuoted) {
        List<String> attributes = Attributes.names(input);
        boolean nearAttribute = Names.nearest(name, attributes).isPresent();
        String message = Names.unknown("attribute", name, nearAttribute ? attributes : metadata.keySet());
        Optional<String> odd = attributes.stream()
                .filter(attribute -> attribute.length() > name.length()
                        && attribute.regionMatches(true, 0, name, 0, name.length())
                        && ".- ".indexOf(attribute.charAt(name.length())) >= 0)
                .findFirst();
        if (doubleQuoted) {
            return Hints.add(message, "text goes in single quotes, as in '" + name.replace("'", "''") + "'");
        }
        return odd.map(attribute ->
                        Hints.add(message, "an odd name goes in backticks, as in " + Names.quote(attribute)))
                .orElseGet(() -> Hints.addForName(message, name));
    }

    private static Metadata always(DataType type, Evaluator evaluator) {
        return new Metadata(type.withNullable(false), evaluator);
    }

    private static Map<String, @Nullable String> headers(Event event) {
        Map<String, @Nullable String> texts = new LinkedHashMap<>();
        event.getHeaders().forEach(header -> texts.put(header.getName(), header.getText()));
        return Collections.unmodifiableMap(texts);
    }
}
