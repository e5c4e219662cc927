package dev.stagecraft.internal.core.yaml;

import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.api.internal.names.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Turns one YAML document into {@link Node}s, replacing variables inside values so that they cannot change its shape. */
public final class YamlReader {
    private static final char NO_BREAK_SPACE = 0xA0;
    private static final int MAX_DEPTH = 100;

    /** A few aliases can stand for billions of values, so they count as if they were spelt out. */
    private record Anchored(Node node, int values, int height) {}

    private final String file;
    private final Variables variables;
    private final int[] codePoints;
    private final Iterator<Event> events;
    private final Problems problems = new Problems();
    private final Map<String, Anchored> anchors = new HashMap<>();
    private int values;
    private int deepest;

    private YamlReader(String file, String text, Variables variables) {
        this.file = file;
        this.variables = variables;
        this.codePoints = text.codePoints().toArray();
        // With a smaller buffer, the parser copies a long value once for each refill.
        LoadSettings settings = LoadSettings.builder()
                .setBufferSize(text.length() + 1)
                .setCodePointLimit(Integer.MAX_VALUE)
                .build();
        this.events = new Parse(settings).parseString(text).iterator();
    }

    /**
     * Reads a document.
     *
     * @param file its name in messages
     * @throws ProblemsException if it is malformed or a variable has no value
     */
    public static Node read(String file, String text, Variables variables) {
        return new YamlReader(file, text, variables).document(text);
    }

    private Node document(String text) {
        Node root = null;
        try {
            while (events.hasNext()) {
                if (events.next() instanceof NodeEvent start) {
                    Node node = node(start, 0);
                    if (root == null) {
                        root = node;
                    } else if (!(node instanceof Node.Scalar scalar && scalar.isNull())) {
                        throw fatal(node.location(), "expected one YAML document, found a second");
                    }
                }
            }
        } catch (MarkedYamlEngineException e) {
            // The library's own message quotes the line, which may hold a secret.
            throw fatal(locationOf(e.getProblemMark()), "malformed YAML: " + e.getProblem() + "\n" + adviceFor(text));
        } catch (ReaderException e) {
            throw fatal(
                    firstPlaceOf(e.getCodePoint(), text),
                    "malformed YAML: remove the unprintable character U+%04X".formatted(e.getCodePoint()));
        } catch (YamlEngineException e) {
            throw fatal(locationOf(Optional.empty()), "malformed YAML: " + e.getMessage());
        }
        problems.throwIfAny();
        return root == null ? new Node.Scalar("", true, locationOf(Optional.empty())) : root;
    }

    private String adviceFor(String malformed) {
        // Text copied from a web page has these, and they look like spaces.
        if (malformed.indexOf(NO_BREAK_SPACE) >= 0) {
            return "there is a no-break space at " + firstPlaceOf(NO_BREAK_SPACE, malformed)
                    + "; YAML needs plain spaces";
        }
        return "check the indentation, and put quotes around a value that holds \": \" or starts with a sign;"
                + " inside {} or [], also around one with a comma, a bracket or a variable";
    }

    private Location firstPlaceOf(int character, String text) {
        List<String> lines =
                text.substring(0, text.indexOf(character) + 1).lines().toList();
        return new Location(file, lines.size(), lines.get(lines.size() - 1).length());
    }

    private Node node(NodeEvent event, int depth) {
        Location location = locationOf(event.getStartMark());
        reach(depth, location);
        if (event instanceof AliasEvent alias) {
            return aliased(alias.getAlias().getValue(), depth, location);
        }
        int before = values;
        int deepestBefore = deepest;
        deepest = depth;
        count(1, location);
        Optional<String> tag =
                event instanceof ScalarEvent scalar ? scalar.getTag() : ((CollectionStartEvent) event).getTag();
        if (tag.isPresent()) {
            problems.add(location, "YAML tags are not supported; put quotes around a value that starts with \"!\"");
        }
        Node node = event instanceof ScalarEvent scalar
                ? scalar(scalar, location)
                : event instanceof MappingStartEvent ? mapping(location, depth) : sequence(location, depth);
        event.getAnchor()
                .ifPresent(
                        anchor -> anchors.put(anchor.getValue(), new Anchored(node, values - before, deepest - depth)));
        deepest = Math.max(deepest, deepestBefore);
        return node;
    }

    private Node aliased(String name, int depth, Location location) {
        Anchored anchored = anchors.get(name);
        if (anchored == null) {
            throw fatal(location, Names.unknown("anchor", name, anchors.keySet()));
        }
        count(anchored.values(), location);
        reach(depth + anchored.height(), location);
        return anchored.node();
    }

    private Node scalar(ScalarEvent event, Location location) {
        String text = variables.replace(event.getValue(), message -> problems.add(location, message));
        // A variable that holds "null" is text, like any other.
        boolean plain = event.isPlain() && (text.isEmpty() || text.equals(event.getValue()));
        int start = event.getStartMark().orElseThrow().getIndex();
        String raw =
                new String(codePoints, start, event.getEndMark().orElseThrow().getIndex() - start);
        return new Node.Scalar(text, plain, location, new ScalarSource(raw, event.getValue(), variables));
    }

    private Node sequence(Location location, int depth) {
        List<Node> items = new ArrayList<>();
        for (Event next = events.next(); !(next instanceof CollectionEndEvent); next = events.next()) {
            items.add(node((NodeEvent) next, depth + 1));
        }
        return new Node.Sequence(List.copyOf(items), location);
    }

    private Node mapping(Location location, int depth) {
        Map<String, Node.Entry> entries = new LinkedHashMap<>();
        for (Event next = events.next(); !(next instanceof CollectionEndEvent); next = events.next()) {
            Location keyLocation = locationOf(next.getStartMark());
            if (!(next instanceof ScalarEvent key)) {
                throw fatal(keyLocation, "expected a plain key; put quotes around a value that starts with { or [");
            }
            Node.Entry earlier = entries.put(
                    key.getValue(), new Node.Entry(keyLocation, node((NodeEvent) events.next(), depth + 1)));
            if (earlier != null) {
                problems.add(
                        keyLocation,
                        "the key \"%s\" is already on line %s"
                                .formatted(key.getValue(), earlier.keyLocation().line()));
            }
        }
        return new Node.Mapping(Collections.unmodifiableMap(entries), location);
    }

    private void reach(int depth, Location location) {
        if (depth > MAX_DEPTH) {
            throw fatal(location, "values are nested more than " + MAX_DEPTH + " deep");
        }
        deepest = Math.max(deepest, depth);
    }

    private void count(int more, Location location) {
        values += more;
        if (values > Limit.YAML_VALUES.value()) {
            throw fatal(
                    location,
                    Limit.YAML_VALUES.refusal("the file holds more than %s values, with its aliases spelt out"));
        }
    }

    private Location locationOf(Optional<Mark> mark) {
        return mark.map(at -> new Location(file, at.getLine() + 1, at.getColumn() + 1))
                .orElse(new Location(file, 1, 1));
    }

    private ProblemsException fatal(Location location, String message) {
        problems.add(location, message);
        return problems.toException();
    }
}
