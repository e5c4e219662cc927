package dev.stagecraft.internal.formats.avro;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.values.Values;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.avro.Schema;

/** Makes Avro's names, which are ASCII letters, digits and underscores, from any text. */
public final class AvroNames {
    private static final Pattern LEGAL = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    private static final Pattern ILLEGAL = Pattern.compile("[^A-Za-z0-9_]");
    private static final Pattern ACCENTS = Pattern.compile("\\p{M}");
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^A-Za-z0-9]+");
    private static final int MOST_LETTERS_SPELT = 8;

    private AvroNames() {}

    /** @throws ConfigurationException unless a record can have this full name */
    public static void requireRecordName(String fullName) {
        String name = fullName.substring(fullName.lastIndexOf('.') + 1);
        if (!Arrays.stream(fullName.split("\\.", -1)).allMatch(AvroNames::isLegal)
                || Arrays.stream(Schema.Type.values())
                        .anyMatch(type -> type.getName().equals(name))) {
            throw new ConfigurationException(
                    "expected a record's name such as Order or com.shop.Order, found " + Values.describe(fullName));
        }
    }

    /** A distinct field name for each key, whatever the keys' order. A key that is legal never changes. */
    public static Map<String, String> fieldNames(Collection<String> keys) {
        Set<String> taken = new HashSet<>(keys);
        Map<String, String> names = new HashMap<>();
        keys.stream().sorted().forEach(key -> names.put(key, isLegal(key) ? key : unique(fieldName(key), taken)));
        return names;
    }

    /** A field that is null by default if it may be, and has its key as an alias if that is not its name. */
    public static Schema.Field field(String name, String key, Schema type) {
        Schema.Field field =
                new Schema.Field(name, type, null, type.isNullable() ? Schema.Field.NULL_DEFAULT_VALUE : null);
        if (!name.equals(key)) {
            field.addAlias(key);
        }
        return field;
    }

    /** The keys that a record's {@linkplain #field fields} stand for: aliases that no field could have been called. */
    public static List<String> keysOf(Schema record) {
        List<String> keys = record.getFields().stream()
                .map(field -> field.aliases().size() == 1
                        ? field.aliases().stream()
                                .filter(alias -> !isLegal(alias))
                                .findFirst()
                                .orElse(field.name())
                        : field.name())
                .toList();
        return Set.copyOf(keys).size() == keys.size() ? keys : RecordWriter.namesOf(record);
    }

    /** Capitals also keep it apart from Avro's own type names. */
    public static String recordName(String text) {
        String name = BETWEEN_WORDS
                .splitAsStream(withoutAccents(text))
                .filter(word -> !word.isEmpty())
                .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
                .collect(joining());
        return name.isEmpty() ? "Value" : withLegalStart(name);
    }

    /** The name, with a number after it if it is taken. The result is added to those taken. */
    public static String unique(String name, Set<String> taken) {
        String candidate = name;
        for (int number = 2; !taken.add(candidate); number++) {
            candidate = name + "_" + number;
        }
        return candidate;
    }

    private static boolean isLegal(String name) {
        return LEGAL.matcher(name).matches();
    }

    /** A word in another script is spelt in code points, since underscores would not tell it from the next. */
    private static String fieldName(String key) {
        String name = ILLEGAL.matcher(withoutAccents(key)).replaceAll("_");
        if (name.chars().noneMatch(Character::isLetter) && key.codePoints().anyMatch(Character::isLetter)) {
            return key.codePoints()
                    .limit(MOST_LETTERS_SPELT)
                    .mapToObj(letter -> "u%04x".formatted(letter))
                    .collect(joining("_"));
        }
        return withLegalStart(name);
    }

    private static String withoutAccents(String text) {
        return ACCENTS.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD)).replaceAll("");
    }

    private static String withLegalStart(String name) {
        return isLegal(name) ? name : "_" + name;
    }
}
