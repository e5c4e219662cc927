package dev.stagecraft.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.plugins.PluginLoader;
import dev.stagecraft.internal.core.plugins.StageClass;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.testkit.PipelineDriver;
import dev.stagecraft.internal.testkit.PipelineUnderTest;
import dev.stagecraft.internal.testkit.SimulationSettings;
import dev.stagecraft.internal.testkit.data.Literals;
import dev.stagecraft.internal.testkit.data.MockEvents;
import dev.stagecraft.internal.testkit.standins.StandIns;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The surroundings of one test, and the way to start a stage or a pipeline in them. Files, the database, Kafka and its
 * registry are all in memory, and every connection of a pipeline leads to them, whatever its address.
 *
 * <pre>{@code
 * Harness stage = kit.stage(MaskPhone.class).options("keep: 2").start();
 * assertThatEvents(stage.send("{phone: '5550123'}")).containsExactly("{phone: '*****23'}");
 * }</pre>
 *
 * <p>Stages and functions are found on the class path. Get a kit from {@link TestKitExtension}, or make one and close
 * it. Neither it nor what it starts is safe for several threads. A mistake in the test itself, such as data that does
 * not fit its spec, is a {@link ConfigurationException}.
 */
public final class TestKit implements AutoCloseable {
    private final StandIns standIns = new StandIns();
    private final Map<String, String> variables = new HashMap<>();
    private final Deque<Harness> started = new ArrayDeque<>();
    private final SimulationSettings.@Nullable Seeded simulation;
    private PluginCatalog catalog = classPathCatalog();

    /** With empty surroundings. */
    public TestKit() {
        this(null);
    }

    TestKit(SimulationSettings.@Nullable Seeded simulation) {
        this.simulation = simulation;
    }

    /** Gives a value to a variable of the pipelines that are started later. The environment is never read. */
    public TestKit variable(String name, String value) {
        variables.put(name, value);
        return this;
    }

    /**
     * Puts a UTF-8 file in memory, or replaces one. Local files that are not replaced are read from the disk.
     *
     * @param location any URI, such as {@code hdfs://namenode/config/a.avsc}, or a path relative to the pipeline file
     */
    public TestKit resource(String location, String content) {
        return resource(location, content.getBytes(UTF_8));
    }

    /** Like {@link #resource(String, String)}, for any bytes. */
    public TestKit resource(String location, byte[] content) {
        standIns.putFile(location, content);
        return this;
    }

    /**
     * Creates a table in the database.
     *
     * @param spec its columns, as an {@link EventSpec}
     * @param rows each a {@link Map}, or an object as JSON or YAML text
     */
    public TestKit table(String name, String spec, Object... rows) {
        EventSpec columns = EventSpec.parse(spec);
        standIns.database().createTable(name, columns);
        for (Object row : rows) {
            standIns.database().insert(name, MockEvents.rowOf(Literals.fieldsOf(row), columns));
        }
        return this;
    }

    /** Runs SQL statements, separated by semicolons. The database is H2, and names keep their letter case. */
    public TestKit sql(String script) {
        standIns.database().run(script);
        return this;
    }

    /** The database, to see what a stage wrote. */
    public DataSource database() {
        return standIns.database().dataSource();
    }

    /** A topic, to give it formats, schemas or settings. Every topic exists without this. */
    public TestTopic topic(String name) {
        return new TestTopic(standIns.cluster().topic(name));
    }

    /** Lets pipelines name a stage that is in no index, such as one compiled without the annotation processor. */
    public TestKit register(Class<? extends EventProcessor> stage) {
        catalog = catalog.with(StageClass.of(stage));
        return this;
    }

    /** Begins to set up one stage, which needs no index. */
    public StageSetup stage(Class<? extends EventProcessor> stage) {
        return register(stage).stage(StageClass.of(stage).name());
    }

    /** Begins to set up the stage of this name. */
    public StageSetup stage(String name) {
        return new StageSetup(this, catalog.stage(name).declaration());
    }

    /**
     * Plans and starts a pipeline file. Its {@code plugins:} are not loaded, since stages come from the class path.
     *
     * @throws PipelineException if it has problems, or a stage cannot start
     */
    public Harness pipeline(Path file) {
        String text = PipelineUnderTest.textOf(file);
        return start(() -> PipelineUnderTest.parse(file.toString(), text, variables), file);
    }

    /** Like {@link #pipeline(Path)}, from the text of a file {@code pipeline.yaml} in the working directory. */
    public Harness pipeline(String yaml) {
        return start(() -> PipelineUnderTest.parse("pipeline.yaml", yaml, variables));
    }

    static PluginCatalog classPathCatalog() {
        return PluginCatalog.of(PluginLoader.onClassPath(Thread.currentThread().getContextClassLoader()));
    }

    Harness start(Supplier<Node> pipeline) {
        return start(pipeline, Path.of("pipeline.yaml"));
    }

    private Harness start(Supplier<Node> pipeline, Path file) {
        URI base = file.toAbsolutePath().normalize().toUri();
        Harness harness = new Harness(PipelineException.during(() -> PipelineDriver.start(
                PipelineUnderTest.define(pipeline.get(), base, false), catalog, standIns, simulation)));
        started.push(harness);
        return harness;
    }

    /**
     * Closes everything that was started, and drops the surroundings.
     *
     * @throws PipelineException if a stage fails its last flush
     */
    @Override
    public void close() {
        if (started.isEmpty()) {
            standIns.close();
            return;
        }
        try {
            started.pop().close();
        } finally {
            close();
        }
    }
}
