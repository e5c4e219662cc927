package dev.stagecraft.internal.flink;

import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.host.Exits;
import dev.stagecraft.internal.core.host.Host;
import dev.stagecraft.internal.core.host.LetterSink;
import dev.stagecraft.internal.core.host.Shuffle;
import dev.stagecraft.internal.core.host.Tables;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.state.StateBackend;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.types.Row;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** Sends all that leaves a chain to its operator's outputs. */
final class OperatorHost implements Host {
    /** @param tag null for the main output */
    private record Way(RowWriter writer, @Nullable OutputTag<Row> tag) {}

    private final SharedPipeline pipeline;
    private final Output<StreamRecord<Row>> output;
    private final int subtask;
    private final StateBackend state;
    private final Map<Edge, Way> exits = new HashMap<>();
    private final Map<String, OutputTag<Tuple2<String, byte[]>>> shuffles = new HashMap<>();
    private final Map<String, OutputTag<Row>> letters = new HashMap<>();

    OperatorHost(SharedPipeline pipeline, Output<StreamRecord<Row>> output, int subtask, StateBackend state) {
        this.pipeline = pipeline;
        this.output = output;
        this.subtask = subtask;
        this.state = state;
    }

    @Override
    public int partition() {
        return subtask;
    }

    @Override
    public Optional<StateBackend> state() {
        return Optional.of(state);
    }

    @Override
    public Optional<Shuffle> shuffle() {
        return Optional.of(this::send);
    }

    @Override
    public Optional<Exits> exits() {
        return Optional.of(this::prepare);
    }

    @Override
    public Optional<LetterSink> deadLetters() {
        return Optional.of(this::sendLetter);
    }

    @Override
    public Optional<Tables> tables() {
        return Optional.of(pipeline::rowsOf);
    }

    private Runnable prepare(Edge exit, RuntimeEvent event) {
        Way way = exits.computeIfAbsent(exit, edge -> wayOf(edge, event.getSpec()));
        List<StreamRecord<Row>> records = way.writer().write(event).stream()
                .map(row -> new StreamRecord<>(row, event.envelope().timeMillis()))
                .toList();
        OutputTag<Row> tag = way.tag();
        return () -> records.forEach(tag == null ? output::collect : record -> output.collect(tag, record));
    }

    private Way wayOf(Edge exit, EventSpec spec) {
        boolean isResult = exit.equals(pipeline.runtime().plan().lastStep().main());
        return new Way(new RowWriter(spec), isResult ? null : Tags.exit(exit.toString(), spec));
    }

    private void sendLetter(String name, Letter letter) {
        output.collect(
                letters.computeIfAbsent(name, Tags::letters),
                new StreamRecord<>(Tags.rowOf(letter), letter.position().timestamp()));
    }

    private void send(String step, byte[] key, byte[] event) {
        output.collect(
                shuffles.computeIfAbsent(step, Tags::shuffle), new StreamRecord<>(Tuple2.of(ByteText.of(key), event)));
    }
}
