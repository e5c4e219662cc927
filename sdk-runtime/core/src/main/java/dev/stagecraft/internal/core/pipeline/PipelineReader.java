package dev.stagecraft.internal.core.pipeline;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.Default;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.core.yaml.RecordBinder;
import dev.stagecraft.internal.core.yaml.ScalarTypes;
import dev.stagecraft.internal.sql.syntax.Dialect;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the outline of a pipeline file: its settings, and its steps with their ids and inputs. */
public final class PipelineReader {

    private static final Pattern STEP_ID = Pattern.compile("[A-Za-z][A-Za-z0-9_-]{0,63}");
    private static final Pattern PIPELINE_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");

    record Document(
            int version,
            String name,
            @Default("[]") List<URI> plugins,
            @Default("{}") Map<String, Node> connections,
            @Default("{}") Settings settings,
            @Nullable Node onError,
            List<Node> steps) {}

    record StepEntry(
            @Nullable String id,
            @Nullable String source,
            @Nullable String stage,
            @Nullable String sql,
            @Nullable Dialect dialect,
            @Nullable Node from,
            @Nullable Node with,
            @Nullable Node map,
            @Nullable Node onError,
            @Nullable DeleteHandling deletes,
            @Nullable ShuffleChoice shuffle) {}

    record Listed(List<String> from) {}

    record DeadLetterEntry(String deadLetter, @Nullable String connection) {}

    private final Problems problems = new Problems();
    private final URI base;
    private final RecordBinder binder;

    private PipelineReader(URI base) {
        this.base = base;
        this.binder = new RecordBinder(new ScalarTypes(base), problems, "key");
    }

    /** @throws ProblemsException with everything that is wrong with the outline */
    public static PipelineDefinition read(Node root, URI base) {
        return new PipelineReader(base).pipeline(root);
    }

    private PipelineDefinition pipeline(Node root) {
        Document document = binder.bind(VersionDefaults.withSettings(root), Document.class);
        if (document == null) {
            throw problems.toException();
        }
        if (document.version() < VersionDefaults.FIRST || document.version() > VersionDefaults.LATEST) {
            problems.add(
                    root.locate("version"),
                    "this Stagecraft reads versions %s and %s of the pipeline file, not %s"
                            .formatted(VersionDefaults.FIRST, VersionDefaults.LATEST, document.version()));
        }
        if (!PIPELINE_NAME.matcher(document.name()).matches()) {
            problems.add(
                    root.locate("name"),
                    "name: expected up to 100 letters, digits, dots, - and _, since Kafka knows the pipeline by it");
        }
        if (document.steps().isEmpty()) {
            problems.add(root.locate("steps"), "steps: expected a source and at least one stage");
        }
        List<StepDefinition> steps =
                steps(document.version(), document.steps(), errorPolicy(document.onError(), ErrorPolicy.Simple.FAIL));
        problems.throwIfAny();
        return new PipelineDefinition(
                document.name(), base, document.plugins(), document.connections(), document.settings(), steps, root);
    }

    private List<StepDefinition> steps(int version, List<Node> nodes, ErrorPolicy pipelinePolicy) {
        Set<String> ids = explicitIds(nodes);
        List<StepDefinition> steps = new ArrayList<>();
        String above = null;
        for (Node node : nodes) {
            StepEntry entry = binder.bind(node, StepEntry.class);
            String type = entry == null ? null : typeOf(entry, node);
            if (entry == null || type == null) {
                above = "";
                continue;
            }
            String id = entry.id() != null ? entry.id() : freeId(type, ids);
            steps.add(new StepDefinition(
                    id,
                    type,
                    inputOf(entry, above, node),
                    entry.from() instanceof Node.Mapping named
                            ? List.copyOf(named.entries().keySet())
                            : List.of(),
                    VersionDefaults.options(
                            version,
                            entry.source(),
                            requireNonNullElse(entry.with(), Node.Mapping.empty(node.location()))),
                    entry.map(),
                    errorPolicy(entry.onError(), pipelinePolicy),
                    entry.deletes(),
                    requireNonNullElse(entry.shuffle(), ShuffleChoice.AUTO),
                    node,
                    null));
            above = id;
        }
        return List.copyOf(steps);
    }

    private Set<String> explicitIds(List<Node> nodes) {
        Set<String> ids = new HashSet<>();
        for (Node node : nodes) {
            String id = node.flatten().get("id");
            if (id != null && !STEP_ID.matcher(id).matches()) {
                problems.add(node.locate("id"), "id: expected a letter, then up to 63 letters, digits, - and _");
            } else if (id != null && !ids.add(id)) {
                problems.add(node.locate("id"), "id: an earlier step is already called \"" + id + "\"");
            }
        }
        return ids;
    }

    private static String freeId(String type, Set<String> taken) {
        // A dot would make it read as an output's name.
        String name = type.replace('.', '-');
        String id = name;
        for (int number = 2; !taken.add(id); number++) {
            id = name + "-" + number;
        }
        return id;
    }

    private @Nullable String typeOf(StepEntry entry, Node node) {
        if (Stream.of(entry.source(), entry.stage(), entry.sql())
                        .filter(Objects::nonNull)
                        .count()
                != 1) {
            problems.add(node.location(), "a step needs either \"source\" or \"stage\", or else \"sql\"");
            return null;
        }
        if (entry.sql() != null) {
            if (entry.id() == null) {
                problems.add(node.location(), "a query needs an \"id\", which names its result and all that it stores");
            }
            if (Stream.of(entry.from(), entry.with(), entry.map(), entry.deletes(), entry.shuffle())
                    .anyMatch(Objects::nonNull)) {
                problems.add(
                        node.location(),
                        "a query names its inputs in FROM, and takes only \"id\", \"dialect\" and \"onError\" beside it");
            }
            return StepDefinition.SQL;
        }
        if (entry.dialect() != null) {
            problems.add(node.locate("dialect"), "dialect: only a query has one");
        }
        return entry.source() != null ? entry.source() : entry.stage();
    }

    private List<String> inputOf(StepEntry entry, @Nullable String above, Node node) {
        List<String> from = stepsIn(entry.from());
        if (entry.source() != null) {
            if (from != null || entry.map() != null || entry.deletes() != null) {
                problems.add(node.location(), "a source has no input, so it takes no \"from\", \"map\" or \"deletes\"");
            }
            return List.of();
        }
        if (above == null) {
            problems.add(node.location(), "the first step must be a source, such as \"source: kafka\"");
            return List.of();
        }
        if (entry.sql() != null) {
            return List.of();
        }
        if (from != null
                && (from.isEmpty()
                        || (!(entry.from() instanceof Node.Mapping)
                                && Set.copyOf(from).size() < from.size()))) {
            problems.add(node.locate("from"), "from: expected at least one step, and each only once");
        }
        return from != null ? from : List.of(above);
    }

    /** As a list, or by the names of the inputs. */
    private @Nullable List<String> stepsIn(@Nullable Node from) {
        if (from == null) {
            return null;
        }
        if (from instanceof Node.Mapping named) {
            Map<String, String> steps = binder.bindEach(named, String.class);
            return steps == null ? List.of("") : List.copyOf(steps.values());
        }
        Listed listed = binder.bind(
                new Node.Mapping(Map.of("from", new Node.Entry(from.location(), from)), from.location()), Listed.class);
        return listed == null ? List.of("") : listed.from();
    }

    private ErrorPolicy errorPolicy(@Nullable Node node, ErrorPolicy inherited) {
        if (node == null) {
            return inherited;
        }
        if (node instanceof Node.Mapping) {
            DeadLetterEntry entry = binder.bind(node, DeadLetterEntry.class);
            return entry == null
                    ? inherited
                    : new ErrorPolicy.DeadLetter(entry.deadLetter(), entry.connection(), node.location());
        }
        for (ErrorPolicy.Simple policy : ErrorPolicy.Simple.values()) {
            if (node instanceof Node.Scalar scalar && scalar.text().equalsIgnoreCase(policy.name())) {
                return policy;
            }
        }
        problems.add(node.location(), "onError: expected fail, skip or {deadLetter: TOPIC}");
        return inherited;
    }
}
