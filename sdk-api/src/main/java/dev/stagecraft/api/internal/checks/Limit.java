package dev.stagecraft.api.internal.checks;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.api.internal.values.Values;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The bounds on input that a user can move. They guard the heap and the stack, which all the pipelines of a process share,
 * so they are the process's: each is read from the system property {@code stagecraft.limit.NAME}.
 */
public enum Limit {
    /** At the highest, a block of an Avro file still fits an array. */
    RECORD_MIB("recordMib", 16, 500),
    ITEMS("items", 1_000_000, 1_000_000_000),
    /** At the highest, the code that walks a value still fits a stack of 1 MiB. */
    NESTING("nesting", 500, 1_000),
    /** Arithmetic on a number takes quadratic time. */
    NUMBER_LENGTH("numberLength", 1_100, 10_000),
    EMPTY_ITEMS("emptyItems", 100_000, 1_000_000_000),
    SCHEMA_FIELDS("schemaFields", 100_000, 10_000_000),
    FAN_OUT("fanOut", 250_000, 1_000_000_000),
    /** At the highest, the parser still fits a stack of 1 MiB. */
    EXPRESSION_DEPTH("expressionDepth", 100, 250),
    TEXT_LENGTH("textLength", 10_000_000, 500_000_000),
    YAML_VALUES("yamlValues", 200_000, 100_000_000),
    BUNDLE_FILES("bundleFiles", 10_000, 100_000),
    BUNDLE_MIB("bundleMib", 2_048, 1_000_000),
    /** Outside the heap. Nothing is refused for it. */
    STATE_MIB("stateMib", 256, 1_000_000);

    private static final String PROPERTY = "stagecraft.limit.";

    private final String option;
    private final int standard;
    private final int highest;

    /** 0 until the properties are read. A thread that still sees 0 takes the lock. */
    @SuppressWarnings("ImmutableEnumChecker")
    private int value;

    Limit(String option, int standard, int highest) {
        this.option = option;
        this.standard = standard;
        this.highest = highest;
    }

    /**
     * Sets every limit anew, before any work starts: as given by name, else by its system property, else to its default.
     *
     * @throws ConfigurationException for an unknown name or a value out of range, and then changes nothing
     */
    public static synchronized void configure(Map<String, String> given) {
        Map<String, String> texts = new TreeMap<>();
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith(PROPERTY))
                .forEach(name -> texts.put(name.substring(PROPERTY.length()), System.getProperty(name, "")));
        texts.putAll(given);
        Map<Limit, Integer> chosen = new EnumMap<>(Limit.class);
        texts.forEach((name, text) -> chosen.put(named(name), named(name).parse(text)));
        for (Limit limit : values()) {
            limit.value = chosen.getOrDefault(limit, limit.standard);
        }
    }

    /** Its name, as users spell it. */
    public String option() {
        return option;
    }

    public int value() {
        int known = value;
        return known != 0 ? known : firstValue();
    }

    /** The value of a limit that is in MiB. */
    public long bytes() {
        return (long) value() << 20;
    }

    public int highest() {
        return highest;
    }

    /**
     * The message for input past this limit, which ends with how to raise it.
     *
     * @param problem with {@code %s} where the limit's value goes
     */
    public String refusal(String problem) {
        return problem.replace("%s", Integer.toString(value()))
                + (value() == highest
                        ? "; the limit " + option + " goes no higher"
                        : "; raise the limit with --limit %1$s=N or -D%2$s%1$s=N".formatted(option, PROPERTY));
    }

    /** Makes a record bad if an amount is past this limit, with the {@link #refusal} of a problem. */
    public void check(long amount, String problem) {
        if (amount > value()) {
            throw new BadValueException(refusal(problem));
        }
    }

    /** @param depth how many arrays and objects are open */
    public static void checkNesting(int depth) {
        NESTING.check(depth, "the value is nested more than %s deep");
    }

    public static void checkRecordSize(long bytes) {
        if (bytes > RECORD_MIB.bytes()) {
            throw new BadValueException(recordTooLong());
        }
    }

    public static String recordTooLong() {
        return RECORD_MIB.refusal("the record is longer than the limit of %s MiB");
    }

    public static void checkItems(long count) {
        ITEMS.check(count, "the record has more than %s elements and fields");
    }

    public static void checkFanOut(int events) {
        FAN_OUT.check(events, "the record gives more than %s events");
    }

    private int firstValue() {
        synchronized (Limit.class) {
            if (value == 0) {
                configure(Map.of());
            }
            return value;
        }
    }

    private static Limit named(String name) {
        List<String> names = Stream.of(values()).map(Limit::option).toList();
        if (!names.contains(name)) {
            throw new ConfigurationException(
                    Names.unknown("limit", name, names) + " (the limits are " + String.join(", ", names) + ")");
        }
        return values()[names.indexOf(name)];
    }

    private int parse(String text) {
        long number = text.strip().matches("\\d{1,18}") ? Long.parseLong(text.strip()) : 0;
        if (number < 1 || number > highest) {
            throw new ConfigurationException(
                    "expected 1 to %s for the limit %s, found %s".formatted(highest, option, Values.describe(text)));
        }
        return (int) number;
    }
}
