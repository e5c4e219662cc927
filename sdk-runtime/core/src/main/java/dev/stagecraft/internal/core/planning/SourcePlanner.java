package dev.stagecraft.internal.core.planning;

import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.sources.FileSource;
import dev.stagecraft.internal.core.sources.FileSourceOptions;
import dev.stagecraft.internal.core.sources.HostSource;
import dev.stagecraft.internal.core.sources.HostSourceOptions;
import dev.stagecraft.internal.core.sources.KafkaSourceOptions;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.sources.TopicSourcePlanner;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.core.yaml.RecordBinder;
import dev.stagecraft.internal.core.yaml.ScalarTypes;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans a pipeline's sources, which must be all files, all different topics of one connection, or all an engine's. */
final class SourcePlanner {
    private static final String KAFKA = "kafka";
    private static final String FILE = "file";

    private final URI base;
    private final PipelineServices services;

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

    /** The source, or null where its problems leave its spec unknown. */
    @Nullable
    PlannedSource plan(StepDefinition step, Problems problems) {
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
            return options == null
                    ? null
                    : FileSource.plan(step, options, services.surroundings().storage(), problems);
        }
        KafkaSourceOptions options = binder.bind(step.with(), KafkaSourceOptions.class);
        return options == null ? null : topic(step, options, problems);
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
        return options == null ? null : HostSource.plan(step, options, services.host());
    }

    private @Nullable TopicSource topic(StepDefinition step, KafkaSourceOptions options, Problems problems) {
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

        return new TopicSourcePlanner(
                        step, options, own, services.surroundings().cluster(own))
                .plan(problems);
    }
}
