package dev.stagecraft.internal.benchmarks.jobs;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.internal.benchmarks.peers.FlinkSql;
import dev.stagecraft.internal.kafkastreams.RocksMemory;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One way to do a job, exactly once. */
interface Contender {
    Path DISTRIBUTION = Path.of("sdk-runtime/cli/target/stagecraft");

    /** @param run names the group, and follows the name of each of the job's topics after a dot */
    ProcessBuilder command(Bench bench, Job job, String run, List<String> javaOptions) throws Exception;

    static String example(String job) throws IOException {
        return Files.readString(Path.of("examples", job, "pipeline.yaml"));
    }

    static Contender pipeline(String yaml) {
        return (bench, job, run, javaOptions) -> {
            String own = yaml.replaceFirst(
                    "(?m)^name: .*", "name: %s\nsettings: {threads: %s}".formatted(run, Bench.THREADS));
            for (String topic :
                    Stream.concat(job.inputs().stream(), job.outputs().stream()).toList()) {
                own = own.replaceAll("topic: " + Pattern.quote(topic) + "(?=[,}\\s])", "topic: " + topic + "." + run);
            }
            return bench.stagecraft(
                    DISTRIBUTION,
                    javaOptions,
                    "run",
                    Files.writeString(bench.folder.resolve(run + ".yaml"), own),
                    "--state-dir",
                    bench.folder.resolve(run));
        };
    }

    /** A program for Kafka Streams, with the settings that Stagecraft gives that. */
    static Contender peer(Class<?> program) {
        return peer(
                program,
                Map.of(
                        "processing.guarantee",
                        "exactly_once_v2",
                        // What ours is in a backlog.
                        "commit.interval.ms",
                        "600",
                        "linger.ms",
                        "100",
                        "num.stream.threads",
                        Integer.toString(Bench.THREADS),
                        "enable.transactional.statestores",
                        "true",
                        "rocksdb.config.setter",
                        RocksMemory.class.getName()));
    }

    /** @param options Flink's own */
    static Contender flink(String statements, Map<String, String> options) {
        Map<String, String> settings = new HashMap<>(Map.of(
                FlinkSql.STATEMENTS,
                statements,
                FlinkSql.OPTION + "parallelism.default",
                Integer.toString(Bench.THREADS)));
        options.forEach((name, value) -> settings.put(FlinkSql.OPTION + name, value));
        return peer(FlinkSql.class, settings);
    }

    private static Contender peer(Class<?> program, Map<String, String> more) {
        return (bench, job, run, javaOptions) -> {
            Properties settings = bench.peerSetup().settings();
            settings.putAll(more);
            settings.putAll(Map.of(
                    "application.id",
                    run,
                    "state.dir",
                    bench.folder.resolve(run).toString(),
                    "isolation.level",
                    "read_committed"));
            Path file = bench.folder.resolve(run + ".properties");
            try (Writer text = Files.newBufferedWriter(file)) {
                settings.store(text, null);
            }
            List<String> command = new ArrayList<>(List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:+UseParallelGC",
                    "-XX:MaxInlineLevel=6",
                    "-XX:InlineSmallCode=1000",
                    "-XX:FreqInlineSize=150",
                    "--add-opens=java.base/java.util=ALL-UNNAMED",
                    "--add-opens=java.base/java.lang=ALL-UNNAMED",
                    "-Djava.io.tmpdir=" + bench.folder));
            command.addAll(javaOptions);

            command.addAll(List.of("-cp", classPathOf(program), program.getName(), file.toString()));
            return new ProcessBuilder(command);
        };
    }

    /** Flink and Kafka Streams each have a RocksDB, under the same class names. */
    private static String classPathOf(Class<?> program) {
        String foreign = program == FlinkSql.class ? "rocksdbjni" : "frocksdbjni";
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .filter(jar -> !Path.of(jar).getFileName().toString().startsWith(foreign))
                .collect(joining(File.pathSeparator));
    }
}
