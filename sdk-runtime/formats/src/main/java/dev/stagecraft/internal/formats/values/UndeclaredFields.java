package dev.stagecraft.internal.formats.values;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.api.internal.values.Values;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies the user's choice to fields that a spec or schema lacks. It is thread-safe. */
public final class UndeclaredFields {
    public static final UndeclaredFields IGNORED = new UndeclaredFields(ExtraFields.IGNORE, "");

    private static final Logger LOG = LoggerFactory.getLogger(UndeclaredFields.class);

    /** Where keys are data, such as ids, there is no end of new ones. */
    private static final int MOST_WARNINGS = 200;

    private final ExtraFields choice;
    private final String where;
    private final Map<FieldPath, Set<String>> named = new ConcurrentHashMap<>();
    private final AtomicInteger warnings = new AtomicInteger();

    /** @param where what a warning starts with, such as the step */
    public UndeclaredFields(ExtraFields choice, String where) {
        this.choice = choice;
        this.where = where;
    }

    public ExtraFields choice() {
        return choice;
    }

    /** What to tell of each undeclared name in the object at a path. It throws if the choice is to fail. */
    public Consumer<String> at(FieldPath path, List<String> declared) {
        return switch (choice) {
            case IGNORE -> name -> {};
            case FAIL ->
                name -> {
                    throw new BadValueException(name, "the field is not declared" + suggestion(name, declared));
                };
            case WARN -> {
                Set<String> seen = named.computeIfAbsent(path, unused -> ConcurrentHashMap.newKeySet());
                yield name -> {
                    if (warnings.get() < MOST_WARNINGS && !seen.contains(name) && seen.add(name)) {
                        warn(path.field(name), suggestion(name, declared));
                    }
                };
            }
        };
    }

    /** A "did you mean" to end a message with, or nothing. */
    public static String suggestion(String name, Collection<String> known) {
        return Names.nearest(name, known)
                .map(near -> "; did you mean \"" + near + "\"?")
                .orElse("");
    }

    private void warn(FieldPath field, String suggestion) {
        LOG.warn(
                "{}: the field {} is not declared and is left out{}", where, Values.describe(field.text()), suggestion);
        if (warnings.incrementAndGet() == MOST_WARNINGS) {
            LOG.warn("{}: further undeclared fields are left out without a warning", where);
        }
    }
}
