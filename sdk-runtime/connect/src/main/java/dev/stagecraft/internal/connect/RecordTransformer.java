package dev.stagecraft.internal.connect;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.core.events.StageOutput;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.pipeline.DeleteHandling;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.planning.EmbeddedPipeline;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** One task's pipeline. Where its source declares no spec, it is planned for each schema that comes. */
public final class RecordTransformer implements AutoCloseable {
    /** A connector may carry a schema for each table of a database. */
    private static final int MOST_PLANS = 1000;

    private record Schemas(@Nullable Schema key, @Nullable Schema value) {}

    private final LiveSurroundings surroundings = new LiveSurroundings(System.getenv());
    private final Cache<Schemas, TransformChain> chains = Caffeine.newBuilder()
            .maximumSize(MOST_PLANS)
            .executor(Runnable::run)
            .removalListener((@Nullable Schemas schemas, @Nullable TransformChain chain, RemovalCause why) ->
                    requireNonNull(chain).close())
            .build();
    private @Nullable EmbeddedPipeline pipeline;
    private @Nullable TransformChain declared;

    private RecordTransformer() {}

    /** @throws ConfigException with every problem that can be known before a record */
    public static RecordTransformer open(String file, Map<String, String> variables) {
        RecordTransformer transformer = new RecordTransformer();
        try {
            transformer.load(file, variables);
            return transformer;
        } catch (ProblemsException | ConfigurationException | TransientException | RunFailedException e) {
            transformer.close();
            throw new ConfigException(e.getMessage());
        }
    }

    private void load(String file, Map<String, String> variables) {
        pipeline =
                new EmbeddedPipeline(EmbeddedPipeline.Text.read(file, variables, surroundings.storage()), surroundings);
        if (pipeline.definition().steps().stream()
                        .filter(StepDefinition::isSource)
                        .count()
                > 1) {
            throw new ConfigurationException(
                    "a pipeline in Kafka Connect has one source, since a transform has one input");
        }
        Plan plan = pipeline.plan(ConnectProfile.BEFORE_RECORDS);
        declared = plan.sources().isEmpty() ? null : new TransformChain(plan);
    }

    /** @throws DataException for a bad record that the pipeline does not skip */
    public <R extends ConnectRecord<R>> @Nullable R apply(R record) {
        try {
            if (declared != null) {
                return declared.apply(record);
            }
            // A tombstone tells no spec, so no step could see it.
            return record.value() == null
                    ? record
                    : chains.get(new Schemas(record.keySchema(), record.valueSchema()), this::chainFor)
                            .apply(record);
        } catch (RunFailedException e) {
            if (e.isBadRecord()) {
                throw new DataException(e.getMessage(), e.getCause());
            }
            throw new TaskStopped(e);
        } catch (RuntimeException e) {
            throw new TaskStopped(e);
        }
    }

    private TransformChain chainFor(Schemas schemas) {
        if (schemas.value() == null || schemas.value().type() != Schema.Type.STRUCT) {
            throw new ConfigurationException(
                    "the record's value has no schema of a struct, so the source needs the option \"spec\", such as: id:long, ...others");
        }
        Plan plan = requireNonNull(pipeline)
                .plan(new ConnectProfile(
                        ConnectSchemas.typeOf(schemas.value()).getFields(),
                        schemas.key() == null ? DataType.STRING : ConnectSchemas.typeOf(schemas.key())));
        for (PlannedStep step : plan.steps()) {
            if (step.input().definition().deletes() == DeleteHandling.DROP
                    || !step.outputs().values().stream().allMatch(StageOutput::inheritsKeys)) {
                throw new ConfigurationException(
                        "step \"%s\" sets keys or drops deletes, and tombstones would pass it untouched; give the source a spec"
                                .formatted(step.id()));
            }
        }
        return new TransformChain(plan);
    }

    @Override
    public void close() {
        chains.invalidateAll();
        if (declared != null) {
            declared.close();
        }
        if (pipeline != null) {
            pipeline.close();
        }
        surroundings.close();
    }
}
