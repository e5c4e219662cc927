package dev.stagecraft.internal.flink;

import static java.util.stream.Collectors.toMap;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.layout.Conflict;
import dev.stagecraft.internal.core.layout.Layout;
import dev.stagecraft.internal.core.layout.TableEdit;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.TableRole;
import java.util.List;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeinfo.Types;

/** What a snapshot holds of a step beside its keys: the layout that they were written in, and how far event time had come. */
final class StepSnapshot {
    private final String step;
    private final ListState<byte[]> layouts;
    private final ListState<Long> times;
    private Layout layout = Layout.NONE;
    private long eventTime;

    StepSnapshot(String step, OperatorStateStore store) throws Exception {
        this.step = step;
        this.layouts = store.getUnionListState(new ListStateDescriptor<>("layout", RowTypes.BYTES));
        this.times = store.getUnionListState(new ListStateDescriptor<>("event time", Types.LONG));
        for (byte[] stored : layouts.get()) {
            layout = Layout.read(stored);
        }
        // Flink starts its watermarks anew, and a window that has closed would open again.
        this.eventTime = StreamSupport.stream(times.get().spliterator(), false)
                .min(Long::compare)
                .orElse(Long.MIN_VALUE);
    }

    /** @throws ConfigurationException if the plan could not read what the step has stored */
    void takeOver(Plan plan) {
        // Flink moves keys itself when the parallelism changes.
        Layout planned = Layout.of(plan, plan.origins().stream().collect(toMap(origin -> origin, origin -> 1)));
        for (Conflict conflict : layout.conflictsWith(plan, planned)) {
            if (plan.stepsIn(step).stream().anyMatch(own -> own.id().equals(conflict.step()))
                    && conflict.holder() == Conflict.Holder.STATE) {
                throw new ConfigurationException(
                        "step \"%s\": its stored state does not fit the pipeline any more: %s\n%s; or give the step a new id and restore with --allowNonRestoredState, to start it empty"
                                .formatted(conflict.step(), conflict.reason(), conflict.waysToKeepData()));
            }
        }
        if (plan.stepsIn(step).get(0).role().kind() == TableRole.Kind.SOURCE_ROWS && !layout.equals(Layout.NONE)) {
            String source = Edge.parse(step).step();
            for (TableEdit edit : TableEdit.between(layout, plan)) {
                if (edit.sources().contains(source)) {
                    throw new ConfigurationException(
                            "step \"%s\": %s\nundo the change, or start the job without its savepoint and from the beginning of its input"
                                    .formatted(edit.step(), edit.reason()));
                }
            }
        }
        layout = layout.followedBy(planned, Set.of());
    }

    /** In nanoseconds. */
    long eventTime() {
        return eventTime;
    }

    void reach(long time) {
        eventTime = Math.max(eventTime, time);
    }

    /** @param first whether this subtask writes the layout, which every subtask gets back */
    void save(boolean first) throws Exception {
        layouts.update(first ? List.of(layout.toJson()) : List.of());
        times.update(List.of(eventTime));
    }
}
