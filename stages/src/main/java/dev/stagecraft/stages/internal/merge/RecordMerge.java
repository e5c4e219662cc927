package dev.stagecraft.stages.internal.merge;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventBuilder;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.stages.internal.Expressions;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Merges the rows of one record, with no state. */
final class RecordMerge implements EventProcessor {
    private record Group(EventBuilder output, List<Event> rows) {}

    /** A key that was not captured is not the null key. */
    private record Key(Struct values, BitSet absent) {}

    private final List<Group> groups = new ArrayList<>();
    private final Map<Key, Group> byKey = new HashMap<>();
    private @Nullable Group latest;
    private ProcessorContext context;
    private MergeIntoArray.Options options;
    private MergedElements elements;
    private MergedArray array;
    private Comparator<Event> order;
    private EventSpec keySpec;
    private int[] keyPositions;

    @Override
    public void plan(PlanContext plan) {
        plan.keepsTime();
        MergedArray.declare(plan);
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        List<AttrSpec> keys = MergedArray.keysOf(context);
        this.context = context;
        this.options = context.options(MergeIntoArray.Options.class);
        this.elements = new MergedElements(context);
        this.array = new MergedArray(context);
        this.order = Comparator.comparing(elements::rankOf, MergedElements.orderOf(options));
        this.keySpec = Expressions.allNullable(keys);
        this.keyPositions = keys.stream()
                .mapToInt(key -> context.inputSpec().indexOf(key.getName()))
                .toArray();
    }

    @Override
    public @Nullable Event processEvent(Event event) {
        if (event.isDelete()) {
            return array.ofDelete(context.newEvent());
        }
        if (latest == null || !hasSameKey(event, latest.rows().get(0))) {
            latest = groupOf(event);
        }
        latest.rows().add(event);
        return null;
    }

    private boolean hasSameKey(Event one, Event other) {
        for (int position : keyPositions) {
            // Rows of one join share their key's very objects.
            if (one.get(position) != other.get(position) || one.isAbsent(position) != other.isAbsent(position)) {
                return false;
            }
        }
        return true;
    }

    /** Most records have one group, so no key is made or hashed until a second comes. */
    private Group groupOf(Event event) {
        if (groups.isEmpty()) {
            return open();
        }
        if (byKey.isEmpty()) {
            byKey.put(keyOf(groups.get(0).rows().get(0)), groups.get(0));
        }
        return byKey.computeIfAbsent(keyOf(event), unused -> open());
    }

    private Group open() {
        Group group = new Group(context.newEvent(), new ArrayList<>());
        groups.add(group);
        return group;
    }

    private Key keyOf(Event event) {
        @Nullable Object[] key = new Object[keyPositions.length];
        BitSet absent = new BitSet(0);
        for (int i = 0; i < key.length; i++) {
            key[i] = event.get(keyPositions[i]);
            absent.set(i, event.isAbsent(keyPositions[i]));
        }
        return new Key(Struct.of(keySpec, key), absent);
    }

    @Override
    public void onRecordEnd() {
        for (Group group : groups) {
            context.emit(array.of(group.output(), elementsOf(group.rows())));
        }
        forgetGroups();
    }

    @Override
    public void onRecordAbort() {
        forgetGroups();
    }

    private void forgetGroups() {
        groups.clear();
        byKey.clear();
        latest = null;
    }

    private List<@Nullable Object> elementsOf(List<Event> rows) {
        if (rows.size() == 1 && elements.looksUnmatched(rows.get(0))) {
            return List.of();
        }
        if (options.where() != null) {
            rows.removeIf(row -> !elements.isWanted(row));
        }
        if (rows.size() > options.sizeLimit()) {
            throw array.tooLarge();
        }
        if (!options.orderBy().isEmpty()) {
            rows.sort(order);
        }
        List<@Nullable Object> merged = new ArrayList<>(rows.size());
        rows.forEach(row -> merged.add(elements.elementOf(row)));
        return merged;
    }
}
