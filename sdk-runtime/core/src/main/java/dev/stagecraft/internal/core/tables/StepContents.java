package dev.stagecraft.internal.core.tables;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import dev.stagecraft.internal.core.events.PartitionKey;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.planning.TableRole;
import dev.stagecraft.internal.core.state.StoreEntries;
import dev.stagecraft.internal.core.state.StoreEntries.Described;
import dev.stagecraft.internal.core.stored.StoredEvents;
import dev.stagecraft.internal.core.stored.StoredForm;
import dev.stagecraft.internal.core.stored.Unpacker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes all that one step stores: its stage's state and timers, and the rows and events that the host keeps for it. */
public final class StepContents implements StoreEntries.OfHost {
    private final PlannedStep step;
    private final StoredEvents form;
    private final StoreEntries entries;

    public StepContents(PlannedStep step, Plan plan) {
        PartitionKey key = step.state().key();
        this.step = step;
        this.form = new StoredEvents(step.input().upstream(), plan::keysOf);
        this.entries = new StoreEntries(
                key == null ? EventSpec.of(List.of()) : key.spec(), step.state().states(), this);
    }

    /** The names and types of the parts of its entries' keys. */
    public EventSpec keySpec() {
        PartitionKey key = step.state().key();
        if (key != null && !step.role().keepsRows()) {
            return key.spec();
        }
        DataType type = step.input().upstream().keyType();
        return type.getKind() == DataType.Kind.STRUCT
                ? type.getFields()
                : EventSpec.of(List.of(AttrSpec.of("key", type)));
    }

    /** @throws ConfigurationException if the entry is damaged */
    public List<Described> describe(byte[] key, byte[] value) {
        return entries.describe(key, value);
    }

    @Override
    public boolean keeps(String state) {
        return step.role().keepsRows() || state.equals(PlannedStep.REJECTED);
    }

    @Override
    public List<Described> item(String state, byte[] value) {
        if (state.equals(PlannedStep.REJECTED)) {
            RuntimeEvent change = step.input().view().show(form.read(value).event());
            return List.of(Described.of(
                    Arrays.asList(requireNonNull(step.state().key()).partsOf(change)), "rejected", change));
        }
        if (!state.equals(PlannedStep.ROWS)) {
            return List.of();
        }
        Unpacker in = Unpacker.versioned(StoredForm.ROW, value);
        if (!in.flag()) {
            return List.of();
        }
        RuntimeEvent row = form.unpack(in);
        Described described = Described.of(
                keyOf(row), "row", row, "from", row.envelope().position().address());
        List<String> failures =
                step.role().kind() == TableRole.Kind.SOURCE_ROWS ? SourceRows.failuresIn(in) : List.of();
        if (!failures.isEmpty()) {
            described.fields().put("hiddenByFailuresAt", failures);
        }
        return List.of(described);
    }

    @Override
    public Described waiting(byte[] stored) {
        RuntimeEvent event = form.read(stored).event();
        return Described.of(
                keyOf(event),
                "waiting",
                event,
                "from",
                event.envelope().position().address());
    }

    private List<@Nullable Object> keyOf(RuntimeEvent event) {
        List<@Nullable Object> parts = new ArrayList<>();
        Object key = event.getKey();
        boolean hasFields = step.input().upstream().keyType().getKind() == DataType.Kind.STRUCT;
        for (int i = 0; i < keySpec().getNoAttrs(); i++) {
            parts.add(hasFields && key instanceof Struct fields ? fields.get(i) : key);
        }
        return parts;
    }
}
