package dev.stagecraft.internal.core.script;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.core.secrets.Redaction;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.core.yaml.ScalarTypes;
import dev.stagecraft.internal.core.yaml.Variables;
import dev.stagecraft.internal.core.yaml.YamlReader;
import dev.stagecraft.internal.sql.Queries;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.steps.Step;
import dev.stagecraft.internal.sql.syntax.Dialect;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The statements of a script or a shell so far. They mean a pipeline file of version 2. */
public final class Script {
    private static final int MOST_NAMES = 500;
    private static final String IS_WHOLE = "a pipeline is its script, so take the statement out of that";
    private static final Map<String, String> LACKING = Map.of(
            "DROP", IS_WHOLE,
            "TERMINATE", IS_WHOLE,
            "DEFINE", "give a variable with --set NAME=VALUE",
            "PRINT", "write SELECT * FROM topic",
            "DELETE", "write a tombstone, as in INSERT INTO name (_key, _value) VALUES ('k', NULL)");

    /** What a name stands for that no statement declares. */
    public interface Outside {
        /** A script reads only what it declares. */
        Outside NOTHING = (name, isFile, location) -> null;

        /** Null if it is nothing known. */
        @Nullable
        ScriptInput find(String name, boolean isFile, Location location);

        /** Whether it is a step of a pipeline that the queries are added to. */
        default boolean hasStep(String name) {
            return false;
        }
    }

    final ScriptSteps steps = new ScriptSteps();
    final ScriptSettings settings;
    private final Outside outside;

    /** Those that were looked up outside, and are again for each statement. */
    private final Set<String> undeclared = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    private Dialect dialect = Dialect.STAGECRAFT;
    private boolean isDialectSet;

    /** @param name the pipeline's, unless {@code SET} gives another */
    public Script(String name, Variables variables, Outside outside) {
        this.settings = new ScriptSettings(name, variables);
        this.outside = outside;
    }

    public static boolean isNamed(String file) {
        return file.toLowerCase(Locale.ROOT).endsWith(".sql");
    }

    /**
     * Reads a pipeline file, which is a script if its name says so.
     *
     * @param file its name in messages
     * @throws ProblemsException if it is malformed
     */
    public static Node readAnyPipeline(String file, String text, Variables variables) {
        if (!isNamed(file)) {
            return YamlReader.read(file, text, variables);
        }
        String name = file.replaceFirst("(?s).*[/\\\\!]", "")
                .replaceFirst("(?i)\\.sql$", "")
                .replaceAll("[^A-Za-z0-9._-]", "-");
        Script script = new Script(name, variables, Outside.NOTHING);
        for (Statement statement : Statement.allIn(file, text, variables)) {
            Location location = statement.location();
            Command command = script.add(statement);
            if (!(command instanceof Command.None
                    || command instanceof Command.Writes
                    || command instanceof Command.Create)) {
                throw ProblemsException.at(
                        location,
                        "a pipeline would do this at each start, or for nobody; run the statement with stagecraft sql");
            }
        }
        Location start = new Location(file, 1, 1);
        if (script.steps.sinks.isEmpty()) {
            throw ProblemsException.at(
                    start, "the script writes nothing; add CREATE STREAM ... AS SELECT, or INSERT INTO ... SELECT");
        }
        return script.document(script.steps.ofPipeline(), true, start);
    }

    /** @throws ProblemsException if the statement is wrong */
    public Command add(Statement statement) {
        if (statement.has("SELECT", "STREAM")
                || statement.has("SELECT", "TABLE")
                || (statement.isAt("CREATE") && statement.has("FORMAT", "("))) {
            assume(Dialect.LENSES);
        } else if (statement.isAt("CREATE")) {
            assume(Dialect.KSQL);
        }
        Command command = read(statement);
        statement.expectEnd();
        if (steps.ids().size() > MOST_NAMES) {
            throw statement.problem("a script defines at most " + MOST_NAMES + " streams and tables");
        }
        return command;
    }

    private void assume(Dialect spelt) {
        dialect = isDialectSet ? dialect : spelt;
    }

    private Command read(Statement statement) {
        if (statement.take("SET")) {
            return set(statement);
        }
        if (statement.take("CREATE")) {
            return statement.has("FORMAT", "(") && !statement.has("SELECT")
                    ? new LensesStatements(this, statement).create()
                    : new KsqlStatements(this, statement).create();
        }
        if (statement.take("INSERT", "INTO")) {
            return new Insertion(this, statement).read();
        }
        if (statement.isADefinition()) {
            return new LensesStatements(this, statement).define();
        }
        if (statement.isAt("SELECT") || statement.isAt("WITH") || statement.isAt("(")) {
            return new Command.Select(query(statement, 0));
        }
        if (statement.take("DESCRIBE")) {
            boolean isFile = statement.isAtText();
            Node.Scalar file = isFile ? statement.value() : null;
            Statement.Name name =
                    file == null ? statement.name() : new Statement.Name(file.text(), List.of(), true, file.location());
            statement.take("EXTENDED");
            return new Command.Describe(name, isFile);
        }
        if (statement.take("SHOW") || statement.take("LIST")) {
            if (statement.take("TOPICS")) {
                return new Command.ShowTopics();
            }
            if (statement.take("STREAMS")) {
                return new Command.ShowNames(false);
            }
            if (statement.take("TABLES")) {
                return new Command.ShowNames(true);
            }
            throw statement.unexpected("TOPICS, STREAMS or TABLES");
        }
        String hint = LACKING.entrySet().stream()
                .filter(entry -> statement.isAt(entry.getKey()))
                .map(entry -> "; " + entry.getValue())
                .findAny()
                .orElse("");
        throw statement.problem("expected CREATE, INSERT INTO, WITH, SET, SELECT, DESCRIBE or SHOW" + hint);
    }

    private Command set(Statement statement) {
        String key = statement.isAtText()
                ? statement.value().text()
                : statement.name().text();
        statement.expect("=");
        Node.Scalar value = statement.value();
        if (key.equals("dialect")) {
            Problems problems = new Problems();
            Object chosen = problems.attempt(
                    value.location(), () -> new ScalarTypes(URI.create("")).read(Dialect.class, value.text()));
            problems.throwIfAny();
            dialect = (Dialect) requireNonNull(chosen);
            isDialectSet = true;
        } else {
            Redaction.learn(key, value.text());
            settings.set(key, value);
        }
        return new Command.None();
    }

    Dialect dialect() {
        return dialect;
    }

    /** The rest of a statement, but for so many tokens at its end. */
    Query query(Statement statement, int after) {
        boolean readsATable = dialect == Dialect.LENSES && statement.isAt("SELECT", "TABLE");
        boolean readsKeyFields = statement.has("_KEY", ".");
        Node.Scalar text = statement.rest(after);
        try {
            List<String> reads = new ArrayList<>();
            for (Queries.Read read : Queries.readsOf(text.text(), dialect)) {
                if (!outside.hasStep(read.name())) {
                    reads.add(
                            resolve(read.name(), read.isFile(), readsKeyFields, text.locateCharacter(read.position())));
                }
            }
            return new Query(text, dialect, reads, readsATable);
        } catch (QueryException e) {
            if (statement.keepsVariables() && text.text().contains("${")) {
                // It may read any of them.
                return new Query(text, dialect, List.copyOf(steps.declared.keySet()), false);
            }
            throw ProblemsException.at(text.locateCharacter(e.position()), String.valueOf(e.getMessage()));
        }
    }

    /** Gives its id. Lenses needs no declaration of a topic whose schema is in the registry. */
    String resolve(String name, boolean isFile, boolean hasAvroKeys, Location location) {
        String id = Step.idFor(name);
        if (steps.has(id) && (!undeclared.contains(id) || outside.equals(Outside.NOTHING))) {
            return id;
        }
        ScriptInput found = outside.find(name, isFile, location);
        if (found == null && dialect == Dialect.LENSES && !isFile) {
            Map<String, Object> options = new TreeMap<>(Map.of("topic", name, "format", "avro", "tombstones", "drop"));
            if (hasAvroKeys) {
                options.put("keyFormat", "avro");
            }
            found = ScriptInput.of("kafka", options, location);
        }
        if (found == null) {
            throw ProblemsException.at(
                    location,
                    Names.unknown("stream or table", name, steps.ids())
                            + "\ndeclare it before, with CREATE STREAM name (columns) WITH (KAFKA_TOPIC = '...', ...)");
        }
        steps.declared.put(id, new ScriptSteps.Declared(id, found, dialect));
        undeclared.add(id);
        return id;
    }

    /** Gives the id for a name that a statement defines. */
    String claim(String name, boolean replaces, Location location) {
        String id = Step.idFor(name);
        if (steps.has(id) && !replaces && !(undeclared.contains(id) && !outside.equals(Outside.NOTHING))) {
            throw ProblemsException.at(location, "\"" + name + "\" is defined or read earlier in the script");
        }
        undeclared.remove(id);
        steps.declared.remove(id);
        steps.derived.remove(id);
        steps.sinks.removeIf(sink -> sink.from().equalsIgnoreCase(id));
        return id;
    }

    /** Whether a statement has defined it. */
    public boolean defines(String name) {
        return steps.has(Step.idFor(name)) && !undeclared.contains(Step.idFor(name));
    }

    /** The columns that a declaration takes from its messages' keys. */
    public List<String> keyColumnsOf(String name) {
        ScriptSteps.Declared declared = steps.declared.get(Step.idFor(name));
        return declared == null ? List.of() : declared.input().keyColumns();
    }

    public List<String> names() {
        return steps.ids().stream().filter(this::defines).toList();
    }

    /** The steps of a query, and of all that it reads; none of them writes anything. */
    public List<Node> stepsFor(String id, Query query) {
        return steps.leadingTo(id, query);
    }

    /** A pipeline file of these steps, with the script's settings. */
    public Node document(List<Node> ownSteps, boolean needsKafka, Location location) {
        Map<String, Object> document = settings.document(needsKafka, location);
        document.put("steps", ownSteps);
        return Node.of(document, location);
    }
}
