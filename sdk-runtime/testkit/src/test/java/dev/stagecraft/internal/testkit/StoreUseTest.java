package dev.stagecraft.internal.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.ListState;
import dev.stagecraft.api.MapState;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.internal.core.chain.Chain;
import dev.stagecraft.internal.core.host.Host;
import dev.stagecraft.internal.core.planning.PipelineLoader;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.plugins.StageClass;
import dev.stagecraft.internal.core.progress.Survey;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.state.ByteStore;
import dev.stagecraft.internal.core.state.MemoryStore;
import dev.stagecraft.internal.core.state.SortedStepStore;
import dev.stagecraft.internal.core.state.StateBackend;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.testkit.standins.StandIns;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs a stage over a store that counts what is asked of it. */
class StoreUseTest {
    private static final Duration EXPIRY = Duration.ofMinutes(1);

    private final StandIns standIns = new StandIns();
    private final ManualClock clock = new ManualClock();
    private final CountingHost host = new CountingHost();
    private PipelineLoader loader;
    private TopicSource source;
    private Chain chain;

    /** Puts each number into a value, a list and a map, and takes an earlier one out of the map. */
    @Stage(name = "hoard")
    public static final class Hoard implements EventProcessor {
        private ProcessorContext context;

        @Override
        public void plan(PlanContext plan) {
            plan.valueState("value", DataType.LONG).expireAfter(EXPIRY);
            plan.listState("list", DataType.INT).expireAfter(EXPIRY);
            plan.mapState("map", DataType.INT, DataType.INT).expireAfter(EXPIRY);
        }

        @Override
        public void init(ProcessorContext context, Map<String, String> config) {
            this.context = context;
        }

        @Override
        public Event processEvent(Event event) {
            int n = event.getInt("n");
            ListState<Integer> list = context.listState("list", Integer.class);
            MapState<Integer, Integer> map = context.mapState("map", Integer.class, Integer.class);
            list.add(n);
            map.put(n, n);
            map.put(-n, map.get(n));
            map.remove(1 - n);
            context.valueState("value", Long.class).set(list.size() + map.size());
            return event;
        }
    }

    @BeforeEach
    void openChain() {
        URI base = Path.of("pipeline.yaml").toAbsolutePath().toUri();
        Node root = PipelineUnderTest.parse("pipeline.yaml", """
                version: 1
                name: hoard
                connections: {kafka: {bootstrap.servers: in-memory}}
                steps:
                  - {id: in, source: kafka, with: {topic: in, spec: 'n:int'}}
                  - {id: hoard, stage: hoard}
                """, Map.of());
        loader = new PipelineLoader(standIns.seenFrom(base, standIns.cluster()));
        Plan plan = loader.plan(
                PipelineUnderTest.define(root, base, false),
                PluginCatalog.of(List.of()).with(StageClass.of(Hoard.class)));
        source = plan.sourceOf("in").orElseThrow();
        chain = Chain.open(new PipelineRuntime(plan, clock, null), "in", host);
    }

    @AfterEach
    void close() {
        chain.close();
        loader.close();
        standIns.close();
    }

    @Test
    void aChangeTouchesAsManyEntriesInALargeCollectionAsInASmallOne() {
        int[] touched = IntStream.rangeClosed(1, 3000).map(n -> send("a", n)).toArray();

        assertThat(host.size()).isGreaterThan(6000);
        assertThat(Arrays.copyOfRange(touched, 3, touched.length)).containsOnly(touched[2]);
    }

    @Test
    void expiredStateLeavesTheStoreWithoutBeingRead() {
        send("busy", 1);
        int ofOneKey = host.size();
        IntStream.rangeClosed(1, 3000).forEach(n -> send("idle" + n % 1000, n));
        advance(EXPIRY.minusSeconds(1));
        send("busy", 1);

        advance(Duration.ofSeconds(1));
        assertThat(host.size()).isEqualTo(ofOneKey + 1);
        advance(EXPIRY);
        assertThat(host.size()).isZero();
    }

    /** Gives the number of entries that were read or written. */
    private int send(String key, int n) {
        host.touched = 0;
        byte[] value = ("{\"n\": " + n + "}").getBytes(UTF_8);
        chain.process(source.recordOf(new Message("in", key.getBytes(UTF_8), value, List.of(), clock.millis()), 0, n));
        return host.touched;
    }

    private void advance(Duration time) {
        clock.set(clock.instant().plus(time));
        chain.hear(new Survey(List.of(chain.notes()), clock.millis()));
        chain.tick();
    }

    private static final class CountingHost implements Host, ByteStore {
        private final MemoryStore store = new MemoryStore();
        private int touched;

        int size() {
            return store.range(new byte[0], new byte[] {-1}, Integer.MAX_VALUE).size();
        }

        @Override
        public byte[] get(byte[] key) {
            touched++;
            return store.get(key);
        }

        @Override
        public void put(byte[] key, byte[] value) {
            touched++;
            store.put(key, value);
        }

        @Override
        public List<Map.Entry<byte[], byte[]>> range(byte[] from, byte[] to, int limit) {
            List<Map.Entry<byte[], byte[]>> found = store.range(from, to, limit);
            touched += found.size();
            return found;
        }

        @Override
        public Optional<StateBackend> state() {
            return Optional.of((step, states) -> new SortedStepStore(this));
        }

        @Override
        public int partition() {
            return 0;
        }
    }
}
