package dev.stagecraft.internal.cli.state;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.cli.display.Printable;
import dev.stagecraft.internal.cli.process.TemporaryStores;
import dev.stagecraft.internal.core.failures.HostError;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.state.ByteStore;
import dev.stagecraft.internal.core.state.PartitionStore;
import dev.stagecraft.internal.core.state.StoreEntries.Described;
import dev.stagecraft.internal.core.tables.StepContents;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import dev.stagecraft.internal.kafkastreams.Changelogs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Prints the stores of a step's parts, one entry to a line. Each changelog is first reduced to its latest values. */
public final class StatePrinter {
    private static final Logger LOG = LoggerFactory.getLogger(StatePrinter.class);

    private record Part(PlannedStep step, StepContents contents, Predicate<Described> isWanted) {}

    private final List<Part> parts = new ArrayList<>();
    private final Converter toJson = Converters.to(DataType.JSON);
    private final boolean isForOneKey;
    private long lines;

    /**
     * @param key null for all
     * @throws ConfigurationException if no such step stores anything, or the key fits none of its parts
     */
    public StatePrinter(Plan plan, String name, @Nullable String key) {
        this.isForOneKey = key != null;
        List<PlannedStep> storing =
                plan.steps().stream().filter(step -> step.state().needsStore()).toList();
        List<PlannedStep> named =
                storing.stream().filter(step -> isPartOf(step, name)).toList();
        if (named.isEmpty()) {
            List<String> ids = storing.stream()
                    .map(step -> Edge.parse(step.id()).step())
                    .distinct()
                    .toList();
            throw new ConfigurationException(
                    ids.isEmpty()
                            ? "no step of this pipeline keeps state"
                            : Names.unknown("step with state", name, ids) + "\nthere are: " + String.join(", ", ids));
        }
        List<String> misfits = new ArrayList<>();
        for (PlannedStep step : named) {
            StepContents contents = new StepContents(step, plan);
            try {
                parts.add(new Part(step, contents, key == null ? entry -> true : matching(key, contents.keySpec())));
            } catch (BadValueException e) {
                misfits.add("step \"" + step.id() + "\" has keys of (" + contents.keySpec() + "): " + e.getMessage());
            }
        }
        if (parts.isEmpty()) {
            throw new ConfigurationException("--key: " + String.join("\n", misfits));
        }
    }

    private static boolean isPartOf(PlannedStep step, String name) {

        return step.id().equals(name)
                || step.id().startsWith(name + ".")
                || step.input().definition().queryId().equals(Optional.of(name));
    }

    private static Predicate<Described> matching(String text, EventSpec spec) {
        List<@Nullable Object> wanted = new ArrayList<>();
        if (spec.getNoAttrs() == 1) {
            DataType type = spec.getAttr(0).getType();
            if (text.equals("null")) {
                return entry -> entry.key().size() == 1
                        && (entry.key().get(0) == null
                                || text.equals(entry.key().get(0)));
            }
            wanted.add(Converters.to(type).convert(text));
        } else {
            Struct fields = (Struct)
                    requireNonNull(Converters.to(DataType.struct(spec), new UndeclaredFields(ExtraFields.FAIL, ""))
                            .convert(text));
            IntStream.range(0, spec.getNoAttrs()).forEach(i -> wanted.add(fields.get(i)));
        }
        return entry -> Values.equal(entry.key(), wanted);
    }

    public void print(Changelogs changelogs) {
        for (Part part : parts) {
            try (TemporaryStores stores = new TemporaryStores("stagecraft-state")) {
                print(part, changelogs, stores.open("step \"" + part.step().id() + "\""));
            } catch (HostError e) {
                throw e.original();
            }
        }
        if (lines == 0) {
            LOG.info("Nothing is stored there");
        }
    }

    private void print(Part part, Changelogs changelogs, ByteStore latest) {
        Set<Integer> partitions = new TreeSet<>();
        changelogs.read(part.step(), change -> {
            byte[] key = requireNonNull(change.message().key());
            byte[] value = change.message().value();
            partitions.add(change.partition());
            new PartitionStore(latest, change.partition())
                    .put(key, value != null && (!isForOneKey || mayBeWanted(part, key, value)) ? value : null);
        });
        for (int partition : partitions) {
            new PartitionStore(latest, partition)
                    .forEach((key, value) -> part.contents().describe(key, value).stream()
                            .filter(part.isWanted())
                            .forEach(entry -> print(part, partition, entry)));
        }
    }

    /** A value that does not decode matters only if no later one replaces it. */
    private static boolean mayBeWanted(Part part, byte[] key, byte[] value) {
        try {
            return part.contents().describe(key, value).stream().anyMatch(part.isWanted());
        } catch (ConfigurationException e) {
            return true;
        }
    }

    private void print(Part part, int partition, Described entry) {
        Map<String, @Nullable Object> line = new LinkedHashMap<>();
        line.put("step", part.step().id());
        line.put("partition", partition);
        if (!entry.key().isEmpty()) {
            line.put(
                    "key",
                    toJson.convert(
                            entry.key().size() == 1
                                    ? entry.key().get(0)
                                    : named(part.contents().keySpec(), entry.key())));
        }
        entry.fields().forEach((name, value) -> line.put(name, toJson.convert(value)));
        System.out.println(Printable.of(Json.write(line)));
        lines++;
    }

    private static Map<String, @Nullable Object> named(EventSpec spec, List<@Nullable Object> values) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        IntStream.range(0, values.size())
                .forEach(i -> fields.put(spec.getAttr(i).getName(), values.get(i)));
        return fields;
    }
}
