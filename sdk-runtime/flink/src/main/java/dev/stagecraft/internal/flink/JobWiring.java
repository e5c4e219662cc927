package dev.stagecraft.internal.flink;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.flink.PipelineStreams;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.types.Row;

/** Puts one operator for each chain of a pipeline into a job. */
public final class JobWiring implements PipelineStreams {
    private final Blueprint blueprint;
    private final TypeInformation<Row> resultType;
    private final Map<String, SingleOutputStreamOperator<Row>> operators = new LinkedHashMap<>();

    public JobWiring(Blueprint blueprint, Map<String, DataStream<Row>> rowsBySource) {
        if (!rowsBySource.keySet().equals(blueprint.sources().keySet())) {
            throw new ConfigurationException("expected a stream for each of the sources %s, found streams for %s"
                    .formatted(blueprint.sources().keySet(), new TreeSet<>(rowsBySource.keySet())));
        }
        this.blueprint = blueprint;
        this.resultType = RowTypes.of(specOf(blueprint.result()));
        for (Blueprint.Link chain : blueprint.chains()) {
            DataStream<Row> rows = rowsBySource.get(chain.origin());
            SingleOutputStreamOperator<Row> operator = rows == null ? afterShuffle(chain) : afterSource(chain, rows);
            // A savepoint files a step's state under this, so it must never change.
            operators.put(chain.origin(), operator.uid("stagecraft:" + blueprint.name() + ":" + chain.origin()));
        }
    }

    private SingleOutputStreamOperator<Row> afterSource(Blueprint.Link chain, DataStream<Row> rows) {
        if (rows.getExecutionEnvironment().getConfiguration().get(ExecutionOptions.RUNTIME_MODE)
                != RuntimeExecutionMode.STREAMING) {
            throw new ConfigurationException(
                    "a pipeline needs Flink's runtime mode STREAMING, which also takes bounded input");
        }
        // So that a stream which does not fit is refused before the job starts.
        RowReader.of(chain.origin(), blueprint.specOf(chain.origin()), rows.getType(), UndeclaredFields.IGNORED);
        SingleOutputStreamOperator<Row> operator = rows.transform(
                nameOf(chain), resultType, new SourceOperator(blueprint, chain.origin(), rows.getType()));
        // With another parallelism Flink would deal the rows out in turn, and a key's would lose their order.
        return rows.getParallelism() == operator.getParallelism()
                ? operator
                : operator.setParallelism(rows.getParallelism());
    }

    private SingleOutputStreamOperator<Row> afterShuffle(Blueprint.Link chain) {
        return union(chain.feeders().stream()
                        .map(feeder -> operatorOf(feeder).getSideOutput(Tags.shuffle(chain.origin()))))
                .keyBy(shuffled -> shuffled.f0, Types.STRING)
                .transform(nameOf(chain), resultType, new ShuffledOperator(blueprint, chain.origin()));
    }

    @Override
    public DataStream<Row> output() {
        return output(blueprint.result());
    }

    @Override
    public DataStream<Row> output(String name) {
        EventSpec spec = specOf(name);
        return union(blueprint.chains().stream()
                .filter(chain -> chain.exits().containsKey(name))
                .map(chain -> operatorOf(chain.origin()))
                .map(operator ->
                        name.equals(blueprint.result()) ? operator : operator.getSideOutput(Tags.exit(name, spec))));
    }

    @Override
    public DataStream<Row> deadLetters(String name) {
        if (!blueprint.letters().contains(name)) {
            throw new ConfigurationException(
                    "no step has onError: {deadLetter: " + name + "}; the names are: " + blueprint.letters());
        }
        return union(operators.values().stream().map(operator -> operator.getSideOutput(Tags.letters(name))));
    }

    private EventSpec specOf(String exit) {
        Map<String, String> exits = blueprint.exits();
        String spec = exits.get(exit);
        if (spec == null) {
            throw new ConfigurationException(Names.unknown("output", exit, exits.keySet())
                    + "\nthose that no step reads are: " + String.join(", ", exits.keySet()));
        }
        return EventSpec.parse(spec);
    }

    private SingleOutputStreamOperator<Row> operatorOf(String origin) {
        return requireNonNull(operators.get(origin));
    }

    private String nameOf(Blueprint.Link chain) {
        return blueprint.name() + ": " + (chain.steps().isEmpty() ? chain.origin() : String.join(", ", chain.steps()));
    }

    private static <T> DataStream<T> union(Stream<DataStream<T>> streams) {
        return streams.reduce((some, more) -> some.union(more)).orElseThrow();
    }
}
