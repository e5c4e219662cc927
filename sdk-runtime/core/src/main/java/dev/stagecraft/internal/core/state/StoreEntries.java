package dev.stagecraft.internal.core.state;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.core.stored.StoredForm;
import dev.stagecraft.internal.core.stored.Unpacker;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what each entry of a {@link SortedStepStore} means, for people. */
public final class StoreEntries {
    /**
     * One value, element, timer or row.
     *
     * @param key its partition key or row key; empty for what belongs to no key
     * @param fields the rest, by name
     */
    public record Described(List<@Nullable Object> key, Map<String, @Nullable Object> fields) {
        /** @param namesAndValues in turn */
        public static Described of(List<@Nullable Object> key, @Nullable Object... namesAndValues) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            for (int i = 0; i < namesAndValues.length; i += 2) {
                fields.put(String.valueOf(namesAndValues[i]), namesAndValues[i + 1]);
            }
            return new Described(key, fields);
        }
    }

    /** Describes the values that the host stores beside a stage's. */
    public interface OfHost {
        boolean keeps(String state);

        List<Described> item(String state, byte[] value);

        Described waiting(byte[] event);
    }

    private final EventSpec keyParts;
    private final Map<String, StateDeclaration> declarations;
    private final OfHost host;

    public StoreEntries(EventSpec keyParts, Map<String, StateDeclaration> declarations, OfHost host) {
        this.keyParts = keyParts;
        this.declarations = declarations;
        this.host = host;
    }

    /** None for the host's bookkeeping, such as the size of a list. */
    public List<Described> describe(byte[] key, byte[] value) {
        Region region = Stream.of(Region.values())
                .filter(known -> known.number() == key[0])
                .findFirst()
                .orElseThrow(() -> new ConfigurationException(
                        "stored data has an entry of an unknown kind; was it written by a later release?"));
        return switch (region) {
            case HEADS, ITEMS -> ofState(region, key, value);
            case EVENT_TIMERS, WALL_TIMERS ->
                List.of(Described.of(
                        partsIn(new Unpacker(key, 1 + Long.BYTES)),
                        "timer",
                        region == Region.EVENT_TIMERS ? "event-time" : "wall-clock",
                        "at",
                        Instant.EPOCH.plusNanos(Unpacker.sortableAt(key, 1))));
            case EVENT_CLOCK ->
                List.of(Described.of(
                        List.of(),
                        "watermark",
                        Instant.EPOCH.plusNanos(
                                Unpacker.versioned(StoredForm.EVENT_TIME, value).number())));
            case WAITING -> List.of(host.waiting(value));
            case SWEEPS, WATERMARKS -> List.of();
        };
    }

    private List<Described> ofState(Region region, byte[] key, byte[] value) {
        Unpacker address = new Unpacker(key, 1);
        String name = address.text();
        if (host.keeps(name)) {
            return host.item(name, value);
        }
        StateDeclaration state = declarations.get(name);
        if (state == null) {
            throw new ConfigurationException(
                    "stored data has the state \"" + name + "\", which the stage does not declare");
        }
        List<@Nullable Object> parts = partsIn(address);
        if (region == Region.ITEMS) {
            return List.of(item(state, parts, Arrays.copyOfRange(key, address.position(), key.length), value));
        }
        SmallCell small = SmallCell.read(value);
        if (small != null) {
            return small.items().stream()
                    .map(item -> item(state, parts, item.getKey(), item.getValue()))
                    .toList();
        }
        return state.kind() == StateDeclaration.Kind.VALUE ? List.of(value(state, parts, value)) : List.of();
    }

    private static Described value(StateDeclaration state, List<@Nullable Object> parts, byte[] head) {
        Unpacker in = Unpacker.versioned(StoredForm.STATE_HEAD, head);
        Instant written = Instant.ofEpochMilli(in.number());
        in.number();
        Described value = Described.of(parts, "state", state.name(), "value", state.read(in), "written", written);
        Optional.ofNullable(state.expiry()).ifPresent(age -> value.fields().put("expires", written.plus(age)));
        return value;
    }

    private static Described item(StateDeclaration state, List<@Nullable Object> parts, byte[] key, byte[] value) {
        Unpacker in = Unpacker.versioned(StoredForm.STATE_ITEM, value);
        if (state.kind() == StateDeclaration.Kind.LIST) {
            return Described.of(
                    parts, "state", state.name(), "index", Unpacker.sortableAt(key, 0), "value", state.read(in));
        }
        Object entry = (state.kind() == StateDeclaration.Kind.MAP ? new Unpacker(key, 0) : in)
                .value(requireNonNull(state.keyType()));
        return Described.of(parts, "state", state.name(), "entry", entry, "value", state.read(in));
    }

    private List<@Nullable Object> partsIn(Unpacker in) {
        List<@Nullable Object> parts = new ArrayList<>();
        keyParts.getAttrs().forEach(part -> parts.add(in.value(part.getType())));
        return parts;
    }
}
