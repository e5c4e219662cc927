package dev.stagecraft.internal.core.planning;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Format;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.api.Table;
import dev.stagecraft.api.TableBuilder;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.sources.KafkaSourceOptions;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.sources.TopicSourcePlanner;
import dev.stagecraft.internal.core.sources.TopicTable;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.yaml.Problems;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A table in planning. Its topic is checked, and its decoders are chosen, as a source's are. */
final class TableDeclaration implements TableBuilder {
    private final String topic;
    private final StepDefinition step;
    private final PipelineServices services;
    private final Problems problems;
    private final Consumer<TopicSource> declared;
    private @Nullable String connection;
    private FormatChoice format = Format.JSON;
    private @Nullable EventSpec spec;
    private @Nullable FormatChoice keyFormat;
    private @Nullable DataType keyType;
    private @Nullable List<String> primaryKey;

    TableDeclaration(
            String topic,
            StepDefinition step,
            PipelineServices services,
            Problems problems,
            Consumer<TopicSource> declared) {
        this.topic = topic;
        this.step = step;
        this.services = services;
        this.problems = problems;
        this.declared = declared;
    }

    @Override
    public TableBuilder connection(@Nullable String name) {
        connection = name;
        return this;
    }

    @Override
    public TableBuilder format(@Nullable FormatChoice format) {
        this.format = requireNonNullElse(format, Format.JSON);
        return this;
    }

    @Override
    public TableBuilder spec(@Nullable EventSpec spec) {
        this.spec = spec;
        return this;
    }

    @Override
    public TableBuilder keyFormat(@Nullable FormatChoice format) {
        keyFormat = format;
        return this;
    }

    @Override
    public TableBuilder keyType(@Nullable DataType type) {
        keyType = type;
        return this;
    }

    @Override
    public TableBuilder primaryKey(@Nullable List<String> columns) {
        primaryKey = columns;
        return this;
    }

    @Override
    public @Nullable Table build() {
        KafkaConnection own = problems.attempt(step.locate("connection"), this::connectionToRead);
        KafkaSourceOptions options = problems.attempt(step.locate("keyType"), this::options);
        TopicSource source = own == null || options == null
                ? null
                : new TopicSourcePlanner(step, options, own, services).plan(problems);
        if (source == null) {
            return null;
        }
        if (source.shape().changeData() && source.rowKeys().columns().isEmpty()) {
            problems.add(
                    step.locate("primaryKey"),
                    "change data needs the option \"primaryKey\", with the columns that tell its rows apart");
            return null;
        }
        if (!Attributes.names(source.shape().spec())
                .containsAll(source.rowKeys().columns())) {
            // The planner has said so.
            return null;
        }
        declared.accept(source);
        return TopicTable.of(source, key -> {
            throw new IllegalStateException("a table that was built in plan() has no rows; ask for it in init()");
        });
    }

    private KafkaConnection connectionToRead() {
        KafkaConnection own = services.outputConnection(connection);
        KafkaConnection read = services.inputConnection();
        if (read != null && !read.equals(own)) {
            throw new ConfigurationException(
                    "a table must be on the connection that the pipeline reads, \"" + read.name() + "\"");
        }
        return own;
    }

    private KafkaSourceOptions options() {
        try {
            return KafkaSourceOptions.ofTable(topic, connection, format, spec, keyFormat, keyType, primaryKey);
        } catch (IllegalArgumentException e) {
            throw new ConfigurationException(String.valueOf(e.getMessage()), e);
        }
    }
}
