package dev.stagecraft.internal.core.planning;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.pipeline.Durations;
import dev.stagecraft.internal.core.pipeline.HostProfile;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.sources.FileSource;
import dev.stagecraft.internal.core.sources.FileSourceOptions;
import dev.stagecraft.internal.core.sources.HostSource;
import dev.stagecraft.internal.core.sources.HostSourceOptions;
import dev.stagecraft.internal.core.sources.KafkaSourceOptions;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.RowKeys;
import dev.stagecraft.internal.core.sources.SourceTable;
import dev.stagecraft.internal.core.sources.SourceTime;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.sources.TopicSourcePlanner;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.PlannedTopic;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.core.yaml.RecordBinder;
import dev.stagecraft.internal.core.yaml.ScalarTypes;
import dev.stagecraft.internal.formats.changes.ChangeOptions;
import dev.stagecraft.internal.formats.connect.ConnectType;
import dev.stagecraft.internal.formats.values.Notation;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Plans a pipeline's sources, which must be all files, all different topics of one connection, or all an engine's. */
final class SourcePlanner {
    private static final String KAFKA = "kafka";
    private static final String FILE = "file";

    private final URI base;
    private final PipelineServices services;

    private final Map<String, SourceTime> times = new HashMap<>();
    private final Map<String, SourceTable> tables = new HashMap<>();
    private @Nullable String kind;
    private @Nullable KafkaConnection connection;

    SourcePlanner(URI base, PipelineServices services) {
        this.base = base;
        this.services = services;
    }

    /** The services, knowing which connection the sources read. */
    PipelineServices services() {
        return connection == null ? services : services.reading(connection);
    }

    /** Of the sources so far, by id. */
    Map<String, SourceTime> times() {
        return times;
    }

    /** Of the sources so far that are tables, by id. */
    Map<String, SourceTable> tables() {
        return tables;
    }

    /**
     * The source, or null where its problems leave its spec unknown.
     *
     * @param fed its topic, if an earlier step writes that
     */
    @Nullable
    PlannedSource plan(StepDefinition step, @Nullable PlannedTopic fed, Problems problems) {
        if (services.host().feedsRecords()) {
            return hosted(step, problems);
        }
        if (!step.type().equals(KAFKA) && !step.type().equals(FILE)) {
            problems.add(
                    step.typeLocation(),
                    Names.unknown("source", step.type(), List.of(KAFKA, FILE, HostSource.TYPE))
                            + "\nthe sources are: file, host, kafka");
            return null;
        }
        if (kind != null && !kind.equals(step.type())) {
            problems.add(
                    step.typeLocation(),
                    "a pipeline reads either files or topics; to join a file to a topic, use the stage lookup");
        }
        kind = step.type();
        RecordBinder binder = new RecordBinder(new ScalarTypes(base), problems, "option");
        if (step.type().equals(FILE)) {
            FileSourceOptions options = binder.bind(step.with(), FileSourceOptions.class);
            FileSource source = options == null ? null : FileSource.plan(step, options, services, problems);
            if (options != null && source != null) {
                planTime(source, options.time(), options.maxDisorder(), null, problems);
                if (options.isTable() && !planTable(source, source.rowKeys(), options.whenAbsent(), problems)) {
                    return null;
                }
            }
            return source;
        }
        KafkaSourceOptions options = binder.bind(step.with(), KafkaSourceOptions.class);
        TopicSource source = options == null ? null : topic(step, options, fed, problems);
        if (options != null && source != null) {
            planTime(source, options.time(), options.maxDisorder(), options.quietAfter(), problems);
            if (options.isTable() && !planTable(source, source.rowKeys(), options.whenAbsent(), problems)) {
                return null;
            }
        }
        return source;
    }

    private boolean planTable(PlannedSource source, RowKeys rowKeys, WhenAbsent whenAbsent, Problems problems) {
        StepDefinition step = source.definition();
        if (rowKeys.columns().isEmpty() && (source.shape().changeData() || !(source instanceof TopicSource))) {
            problems.add(
                    step.locate("primaryKey"),
                    "a table needs the option \"primaryKey\", with the attributes that tell its rows apart\n"
                            + "to take each record as an event of its own instead, write as: stream");
            return false;
        }

        boolean takesTombstones = source instanceof TopicSource topic && !topic.dropsTombstones();
        SourceTable table = problems.attempt(step.locate("primaryKey"), () -> {
            services.require(HostProfile.Feature.STATE);
            return new SourceTable(source.shape(), rowKeys, whenAbsent, takesTombstones);
        });
        if (table != null) {
            tables.put(source.id(), table);
        }
        return table != null;
    }

    private void planTime(
            PlannedSource source,
            @Nullable String time,
            Duration maxDisorder,
            @Nullable String quietAfter,
            Problems problems) {
        Shape shape = source.shape();
        SourceTime planned = problems.attempt(
                source.definition().locate(time == null ? "maxDisorder" : "time"),
                () -> new SourceTime(
                        time == null ? null : services.compile(time, shape.spec(), shape.keyType()),
                        maxDisorder,
                        Durations.orNever(
                                "quietAfter",
                                requireNonNullElse(
                                        quietAfter, services.settings().quietAfter()))));
        if (planned != null) {
            times.put(source.id(), planned);
        }
    }

    private @Nullable HostSource hosted(StepDefinition step, Problems problems) {
        if (!step.type().equals(HostSource.TYPE)) {
            problems.add(
                    step.typeLocation(),
                    "a pipeline inside Flink or Kafka Connect reads only what that hands it; write source: host");
            return null;
        }
        HostSourceOptions options =
                new RecordBinder(new ScalarTypes(base), problems, "option").bind(step.with(), HostSourceOptions.class);
        HostSource source = options == null ? null : HostSource.plan(step, options, services.host());
        if (source != null) {
            planTime(source, null, Duration.ZERO, null, problems);
            List<String> primaryKey = requireNonNull(options).primaryKey();
            if (primaryKey != null
                    && !planTable(
                            source,
                            RowKeys.of(
                                    new ChangeOptions(null, primaryKey, Map.of(), true, ConnectType.UNKNOWN),
                                    null,
                                    Notation.UNSTATED),
                            WhenAbsent.FAIL,
                            problems)) {
                return null;
            }
        }
        return source;
    }

    private @Nullable TopicSource topic(
            StepDefinition step, KafkaSourceOptions options, @Nullable PlannedTopic fed, Problems problems) {
        KafkaConnection own = problems.attempt(
                step.locate("connection"), () -> services.connections().kafka(options.connection()));
        if (own == null) {
            return null;
        }
        if (connection != null && !connection.equals(own)) {
            problems.add(
                    step.locate("connection"),
                    "all sources must read one connection, and an earlier one reads \"" + connection.name() + "\"");
        }
        connection = own;

        return new TopicSourcePlanner(step, options, own, services).fedBy(fed).plan(problems);
    }
}
