package dev.stagecraft.internal.core.state;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.StateOptions;
import dev.stagecraft.api.internal.checks.ValueCheck;
import dev.stagecraft.internal.core.stored.Packer;
import dev.stagecraft.internal.core.stored.StoredForm;
import dev.stagecraft.internal.core.stored.Unpacker;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A keyed state as its stage declared it. It changes only during planning. */
public final class StateDeclaration implements StateOptions {
    /** What there is for each partition key. */
    public enum Kind {
        VALUE,
        LIST,
        MAP,
        SORTED_MAP
    }

    private record Migration(DataType storedType, UnaryOperator<Object> function) {}

    private static final int BYTES_OF_A_STRUCT = 150;
    private static final Duration LONGEST_EXPIRY = Duration.ofDays(36_500);

    private final String name;
    private final Kind kind;
    private final DataType type;
    private final @Nullable DataType keyType;
    private final Map<Integer, Migration> migrations = new HashMap<>();
    private int version = 1;
    private @Nullable Duration expiry;
    private Set<String> descending = Set.of();

    /** @param keyType of a map's keys */
    public StateDeclaration(String name, Kind kind, DataType type, @Nullable DataType keyType) {
        this.name = name;
        this.kind = kind;
        this.type = type.withNullable(false);
        this.keyType = keyType == null ? null : keyType.withNullable(false);
    }

    @Override
    public StateOptions expireAfter(Duration age) {
        if (age.compareTo(LONGEST_EXPIRY) > 0 || age.isNegative() || age.toMillis() < 1) {
            throw new ConfigurationException("the state \"" + name + "\" needs an expiry from 1 ms to 36500 days");
        }
        expiry = age;
        return this;
    }

    @Override
    public StateOptions version(int version) {
        this.version = version;
        return this;
    }

    public int version() {
        return version;
    }

    @Override
    public StateOptions migrate(int fromVersion, DataType storedType, UnaryOperator<Object> migration) {
        migrations.put(fromVersion, new Migration(storedType, migration));
        return this;
    }

    /** Has these fields of a sorted map's keys go from high to low. */
    public StateDeclaration descending(Set<String> fields) {
        for (String field : fields) {
            if (keyType == null
                    || keyType.getKind() != DataType.Kind.STRUCT
                    || keyType.getFields().indexOf(field) < 0) {
                throw new ConfigurationException(
                        "the keys of the state \"" + name + "\" have no field \"" + field + "\"");
            }
        }
        descending = new TreeSet<>(fields);
        return this;
    }

    public Set<String> descending() {
        return descending;
    }

    public String name() {
        return name;
    }

    public Kind kind() {
        return kind;
    }

    public DataType type() {
        return type;
    }

    public @Nullable DataType keyType() {
        return keyType;
    }

    /** The type that the values of a version are read as; empty if they cannot be. */
    public Optional<DataType> typeOf(int storedVersion) {
        return storedVersion == version
                ? Optional.of(type)
                : Optional.ofNullable(migrations.get(storedVersion)).map(Migration::storedType);
    }

    @Nullable
    Duration expiry() {
        return expiry;
    }

    /** With room for a value of the state's type, by a rough guess. */
    Packer start(StoredForm form) {
        boolean holdsStruct =
                type.getKind() == DataType.Kind.STRUCT && (kind == Kind.VALUE || form == StoredForm.STATE_ITEM);
        return holdsStruct ? Packer.versioned(form, BYTES_OF_A_STRUCT) : Packer.versioned(form);
    }

    Packer write(Packer out, Object value) {
        return writeChecked(out, checked(type, value));
    }

    Packer writeChecked(Packer out, @Nullable Object value) {
        return out.number(version).value(value);
    }

    @Nullable
    Object checked(DataType expected, Object value) {
        try {
            return ValueCheck.check(expected, value);
        } catch (BadValueException e) {
            throw new BadValueException("the state \"" + name + "\": " + e.getMessage());
        }
    }

    Object read(Unpacker in) {
        int storedVersion = (int) in.number();
        if (storedVersion == version) {
            return requireNonNull(in.value(type));
        }
        Migration migration = migrations.get(storedVersion);
        if (migration == null) {
            throw new ConfigurationException("the state \"%s\" has a value of version %s, and no migration from it"
                    .formatted(name, storedVersion));
        }
        Object stored = requireNonNull(in.value(migration.storedType()));
        try {
            return requireNonNull(ValueCheck.check(type, migration.function().apply(stored)));
        } catch (RuntimeException e) {
            // Without the cause, which could pass for a bad record.
            throw new ConfigurationException(
                    "the migration of the state \"%s\" from version %s failed: %s".formatted(name, storedVersion, e));
        }
    }
}
