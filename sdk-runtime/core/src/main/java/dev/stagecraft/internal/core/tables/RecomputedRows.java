package dev.stagecraft.internal.core.tables;

import dev.stagecraft.internal.core.events.RowMark;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.operators.ChainContext;
import dev.stagecraft.internal.core.operators.Operator;
import dev.stagecraft.internal.core.operators.StageOperator;
import dev.stagecraft.internal.core.planning.PlannedStep;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Ends a run without a store: it has the run's stages work out again what a row gave as it was, and compares. */
final class RecomputedRows extends RunEnd {
    private final List<Function<RuntimeEvent, @Nullable RuntimeEvent>> run = new ArrayList<>();

    /** The keeper before the run. */
    private final RowKeeper input;

    RecomputedRows(PlannedStep step, ChainContext chain, Function<String, Operator> operators) {
        super(step, chain);
        PlannedStep reader = step;
        while (true) {
            PlannedStep.Inlet inlet = reader.inlets().get(0);
            run.add(0, inlet.adapter());
            reader = chain.plan().steps().stream()
                    .filter(writer -> writer.main().equals(inlet.edge()))
                    .findFirst()
                    .orElseThrow();
            if (!(operators.apply(reader.id()) instanceof StageOperator stage)) {
                break;
            }
            run.add(0, stage::recall);
        }
        this.input = (RowKeeper) operators.apply(reader.id());
    }

    @Override
    @Nullable
    RuntimeEvent rowOf(byte[] id) {
        return outputOf(input.rowOf(id));
    }

    @Override
    void take(List<RuntimeEvent> outputs) {
        RowMark row = cause().row();
        change(RowMark.of(row.id()), outputOf(row.before()), outputs.isEmpty() ? null : outputs.get(0), cause());
    }

    private @Nullable RuntimeEvent outputOf(@Nullable RuntimeEvent row) {
        RuntimeEvent event = row;
        for (int i = 0; event != null && i < run.size(); i++) {
            event = run.get(i).apply(event);
        }
        return event;
    }
}
