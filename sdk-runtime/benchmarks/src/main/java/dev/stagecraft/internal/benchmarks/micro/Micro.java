package dev.stagecraft.internal.benchmarks.micro;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.benchmarks.Cost;
import dev.stagecraft.internal.benchmarks.Report;
import dev.stagecraft.internal.benchmarks.Rounds;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Each figure comes from a JVM of its own. The benchmarks check that their contenders agree before any is timed. */
public final class Micro {
    private static final String UNIT = "ns";

    private Micro() {}

    public static void json() throws Exception {
        for (RecordShape shape : RecordShape.values()) {
            List<List<Cost>> times =
                    time(JsonToAvro.class, shape, "stagecraft", "jacksonTree", "jsonDecoder", "jsonSimple");
            String work = "JSON to Avro in `convert`, " + shape.label();
            Report.faster(work, "a Jackson tree and `GenericRecord`", times.get(0), times.get(1), UNIT, 2);
            Report.faster(work, "Avro's `JsonDecoder`", times.get(0), times.get(2), UNIT, 4);
            Report.faster(work, "json-simple and `GenericRecord`", times.get(0), times.get(3), UNIT, 4);
        }
    }

    public static void avro() throws Exception {
        for (RecordShape shape : RecordShape.values()) {
            List<List<Cost>> times =
                    time(AvroEvents.class, shape, "readEvent", "readGeneric", "writeEvent", "writeGeneric");
            Report.faster(
                    "Avro to events, " + shape.label(), "`GenericDatumReader`", times.get(0), times.get(1), UNIT, 1.5);
            Report.faster(
                    "Events to Avro, " + shape.label(), "`GenericDatumWriter`", times.get(2), times.get(3), UNIT, 1.5);
        }
    }

    public static void chain() throws Exception {
        for (RecordShape shape : RecordShape.values()) {
            List<List<Cost>> times = time(FiveStages.class, shape, "stages", "plainCalls");
            Report.within("Five plugin stages, " + shape.label(), "plain calls", times.get(0), times.get(1), UNIT, 2);
        }
    }

    private static List<List<Cost>> time(Class<?> benchmark, RecordShape shape, String... methods) throws Exception {
        return Rounds.alternate(List.of(methods), (method, round) -> time(benchmark.getName() + "." + method, shape));
    }

    private static Cost time(String method, RecordShape shape) throws RunnerException {
        Options options = new OptionsBuilder()
                .include(Pattern.quote(method) + "$")
                .param("shape", shape.name())
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(1)
                .jvmArgs("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch")
                .addProfiler(GCProfiler.class)
                .warmupIterations(1)
                .warmupTime(TimeValue.milliseconds(1500))
                .measurementIterations(1)
                .measurementTime(TimeValue.seconds(1))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build();
        RunResult result = new Runner(options).runSingle();
        return new Cost(
                result.getPrimaryResult().getScore(),
                0,
                requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
                        .getScore(),
                0);
    }
}
