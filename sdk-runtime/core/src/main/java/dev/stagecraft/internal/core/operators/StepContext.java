package dev.stagecraft.internal.core.operators;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Counter;
import dev.stagecraft.api.Deferred;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventBuilder;
import dev.stagecraft.api.EventFactory;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.ListState;
import dev.stagecraft.api.MapState;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.PublisherBuilder;
import dev.stagecraft.api.SortedState;
import dev.stagecraft.api.Table;
import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.api.Timers;
import dev.stagecraft.api.ValueState;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.core.events.BuilderEventFactory;
import dev.stagecraft.internal.core.events.Envelope;
import dev.stagecraft.internal.core.events.MessageKey;
import dev.stagecraft.internal.core.events.OutputBuilder;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.events.StageOutput;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.fencing.DatabaseFence;
import dev.stagecraft.internal.core.host.Membership;
import dev.stagecraft.internal.core.pipeline.HostProfile;
import dev.stagecraft.internal.core.planning.BaseStageContext;
import dev.stagecraft.internal.core.planning.DryRunRole;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.publishing.PublisherOpener;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.sources.TopicTable;
import dev.stagecraft.internal.core.state.KeyedState;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.core.surroundings.Preview;
import dev.stagecraft.internal.core.surroundings.RollingBack;
import dev.stagecraft.internal.core.surroundings.Sender;
import dev.stagecraft.internal.core.surroundings.SharedObjects;
import dev.stagecraft.internal.core.time.OutputTime;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What one instance of a stage sees of the host, and the event that it has in hand. */
final class StepContext extends BaseStageContext implements ProcessorContext, PublisherOpener.Owner {
    private final PlannedStep step;
    private final PipelineRuntime runtime;
    private final Outbox outbox;
    private final ChainContext chain;
    private final @Nullable KeyedStep keyed;
    private final Map<String, Outlet> outlets = new LinkedHashMap<>();
    private final Outlet main;
    private final Set<Edge> unread;
    private final RowMarker rows;
    private final @Nullable OutputTime outputTime;
    private final @Nullable LateEvents late;
    private final Deque<SharedObjects.Lease<?>> leases = new ArrayDeque<>();
    private final Map<String, DatabaseFence> fences = new HashMap<>();
    private @Nullable RuntimeEvent inHand;
    private @Nullable DueTimer timer;
    private List<Emitted> timerOutputs = List.of();
    private int emitted;
    private boolean isRecalling;
    private @Nullable RuntimeEvent recalled;

    /** An event that a timer gave, and where. */
    record Emitted(Edge edge, RuntimeEvent event) {}

    /** An output, and the steps that read it. */
    private record Outlet(Edge edge, StageOutput output, List<Consumer<RuntimeEvent>> readers) {}

    StepContext(PlannedStep step, ChainContext chain, @Nullable KeyedStep keyed) {
        super(step.input(), chain.plan().services());
        this.step = step;
        this.runtime = chain.runtime();
        this.outbox = chain.outbox();
        this.chain = chain;
        this.keyed = keyed;
        this.rows = new RowMarker(step, keyed);
        this.unread = chain.plan().exitsOf(step).keySet();
        step.outputs()
                .forEach((name, output) -> outlets.put(
                        name,
                        new Outlet(step.edgeOf(name), output, chain.wiring().readersOf(step.edgeOf(name)))));
        this.main = requireNonNull(outlets.get(Edge.MAIN));
        this.outputTime = chain.time().outputOf(step.id());
        this.late = step.hasLateOutput() ? new LateEvents(step, requireNonNull(keyed).eventClock, chain) : null;
    }

    void hold(RuntimeEvent event) {
        if (keyed != null) {
            keyed.select(event);
        }
        inHand = event;
        rows.hold(event);
    }

    /** The output for this event goes nowhere but to {@link #recalled}. */
    void holdToRecall(RuntimeEvent event) {
        inHand = event;
        isRecalling = true;
    }

    @Nullable
    RuntimeEvent recalled() {
        return recalled;
    }

    void holdRecord() {
        rows.holdRecord();
    }

    /** Gives the list that the timer's outputs will be added to. */
    List<Emitted> hold(DueTimer due) {
        requireKeyed().state.select(KeyedStep.bytesOf(due.parts()));
        timer = due;
        timerOutputs = new ArrayList<>();
        inHand = new RuntimeEvent(
                inputSpec(),
                new Object[inputSpec().getNoAttrs()],
                new Envelope(MessageKey.NONE, due.time(), List.of(), due.position(), false));
        return timerOutputs;
    }

    void letGo() {
        rows.letGo();
        isRecalling = false;
        recalled = null;
        inHand = null;
        timer = null;
        if (keyed != null) {
            keyed.state.select(null);
        }
    }

    void recordPassed(Arrival arrival) {
        if (outputTime != null) {
            outputTime.recordPassed(arrival.channel());
        }
    }

    void recordFailed() {
        if (outputTime != null) {
            outputTime.forgetRecord();
        }
    }

    void passAround(RuntimeEvent delete) {
        forward(main, main.output().around(delete));
    }

    /** What {@link #takeEmitted} would give now. */
    int emitted() {
        return emitted;
    }

    /** How many events were passed on since the last call. */
    int takeEmitted() {
        int count = emitted;
        emitted = 0;
        return count;
    }

    /** The holds on shared objects, the latest first. */
    Stream<AutoCloseable> leases() {
        return leases.stream().map(lease -> lease::release);
    }

    @Override
    public RuntimeEvent eventInHand() {
        if (inHand == null) {
            throw new IllegalStateException(
                    "no event is in hand: this works only during processEvent, onRecordEnd and onTimer");
        }
        return inHand;
    }

    @Override
    public EventSpec outputSpec() {
        return main.output().spec();
    }

    @Override
    public OutputBuilder newEvent() {
        return newEvent(main);
    }

    @Override
    public EventBuilder newEvent(String output) {
        return newEvent(outlet(output));
    }

    @Override
    public void emit(Event event) {
        emit(main, event);
    }

    @Override
    public void emit(String output, Event event) {
        if (late != null && output.equals(PlannedStep.LATE)) {
            late.take(eventInHand());
        }
        emit(outlet(output), event);
    }

    @Override
    public boolean isRead(String output) {
        return !unread.contains(outlet(output).edge());
    }

    @Override
    public void afterRecord(Runnable action) {
        eventInHand();
        outbox.add(() -> {
            try {
                input.stage().run(action::run);
            } catch (Exception e) {
                throw RunFailedException.of("step \"" + step.id() + "\" failed after its record had passed", e);
            }
        });
    }

    @Override
    public Deferred defer() {
        eventInHand();
        return chain.sinkRejections().defer(step.id());
    }

    @Override
    public void fence(Connection transaction) throws SQLException {
        if (transaction.getAutoCommit()) {
            throw new ConfigurationException("the stage must turn auto-commit off before it calls fence");
        }
        Membership membership = chain.host().membership().orElse(null);
        if (membership == null) {
            return;
        }
        String database = String.valueOf(transaction.getMetaData().getURL());
        DatabaseFence fence = fences.get(database);
        if (fence == null) {
            String task = chain.origin() + "/" + chain.host().partition() + "/" + step.id();
            fence = new DatabaseFence(task, membership, transaction);
            fences.put(database, fence);
        }
        fence.enter(transaction);
    }

    @Override
    public <T> T shared(Class<T> type, Callable<? extends T> factory) throws Exception {
        SharedObjects.Lease<T> lease = runtime.share(step.id(), type, factory);
        leases.push(lease);
        return lease.value();
    }

    @Override
    public <T> ValueState<T> valueState(String name, Class<T> type) {
        return stateOf(name).value(name, type);
    }

    @Override
    public <T> ListState<T> listState(String name, Class<T> elementType) {
        return stateOf(name).list(name, elementType);
    }

    @Override
    public <K, V> MapState<K, V> mapState(String name, Class<K> keyType, Class<V> valueType) {
        return stateOf(name).map(name, keyType, valueType);
    }

    @Override
    public <K, V> SortedState<K, V> sortedState(String name, Class<K> keyType, Class<V> valueType) {
        return stateOf(name).sorted(name, keyType, valueType);
    }

    @Override
    public Timers timers() {
        if (step.state().timers().isEmpty()) {
            throw new IllegalStateException("the stage must declare its timers in plan");
        }
        return requireKeyed().timers;
    }

    @Override
    public Table table(String topic) {
        TopicSource table = step.tables().get(topic);
        if (table == null) {
            throw new IllegalArgumentException(
                    Names.unknown("table", topic, step.tables().keySet()) + " (tables are declared in plan)");
        }
        return TopicTable.of(table, chain.host().tables().orElseThrow().rowsOf(topic));
    }

    @Override
    public DataSource dataSource(@Nullable String connection) {
        DataSource pool = super.dataSource(connection);
        return step.inDryRun() == DryRunRole.GUARDED ? RollingBack.around(pool) : pool;
    }

    /** Has a dry run print an event that the step takes, once its record has passed. */
    void preview(RuntimeEvent event) {
        Preview preview = services.surroundings().preview().orElseThrow();
        outbox.add(() -> preview.show(step.id(), step.destinations(), event));
    }

    @Override
    public Counter counter(String name) {
        return runtime.metricsOf(step.id()).counter(name);
    }

    @Override
    public Clock clock() {
        return runtime.clock();
    }

    @Override
    public EventFactory getEventFactory() {
        return new BuilderEventFactory(this::newEvent);
    }

    @Override
    public PublisherBuilder publisher(String topic) {
        services.require(HostProfile.Feature.PUBLISHERS);
        if (!step.deletesSettled()) {
            throw new ConfigurationException(
                    "the stage publishes, and deletes that go around it would never be published;"
                            + " add deletes: around, drop or deliver to the step");
        }
        return new PublisherOpener(topic, this, input.upstream(), services, this);
    }

    @Override
    public Consumer<Message> outboxFor(KafkaConnection connection) {
        Sender sender = outbox.senderFor(step.id(), connection);
        return message -> {
            eventInHand();
            outbox.add(() -> sender.send(message));
        };
    }

    @Override
    public UndeclaredFields undeclaredFields(String topic, ExtraFields choice) {
        return runtime.undeclaredFields(step.id(), topic, choice);
    }

    private KeyedState stateOf(String name) {
        Set<String> declared = step.state().states().keySet();
        if (!declared.contains(name)) {
            throw new IllegalArgumentException(Names.unknown("state", name, declared) + " (state is declared in plan)");
        }
        return requireKeyed().state;
    }

    private KeyedStep requireKeyed() {
        return requireNonNull(keyed);
    }

    private OutputBuilder newEvent(Outlet outlet) {
        DueTimer due = timer;
        return due == null
                ? outlet.output().newEvent(eventInHand())
                : outlet.output().newEvent(eventInHand(), due.key(), due.parts());
    }

    private void emit(Outlet outlet, Event event) {
        eventInHand();
        forward(outlet, outlet.output().adopt(event));
    }

    private void forward(Outlet outlet, RuntimeEvent given) {
        if (isRecalling) {
            recalled = given;
            return;
        }
        RuntimeEvent event = rows.mark(outlet.edge(), outlet.output(), given);
        if (event == null) {
            return;
        }
        Limit.checkFanOut(++emitted);
        chain.report(outlet.edge(), event);
        if (outputTime != null && !event.isDelete()) {
            boolean byWallClock = timer != null && timer.domain() == TimeDomain.WALL_CLOCK;
            outputTime.gave(
                    event.getTime(),
                    !byWallClock && event.getTime() == eventInHand().getTime());
        }
        if (timer != null) {
            timerOutputs.add(new Emitted(outlet.edge(), event));
            return;
        }
        for (Consumer<RuntimeEvent> reader : outlet.readers()) {
            reader.accept(event);
        }
    }

    private Outlet outlet(String name) {
        Outlet outlet = outlets.get(name);
        if (outlet == null) {
            throw new IllegalArgumentException(
                    Names.unknown("output", name, outlets.keySet()) + " (outputs are declared in plan)");
        }
        return outlet;
    }
}
