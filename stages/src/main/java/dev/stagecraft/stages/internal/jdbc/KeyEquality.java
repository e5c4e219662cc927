package dev.stagecraft.stages.internal.jdbc;

import dev.stagecraft.api.DataType;
import dev.stagecraft.stages.internal.jdbc.ColumnProbe.Pair;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.text.Normalizer;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Compares a key column's values in memory as its database does, or says why it cannot. For text, the database is asked about
 * pairs on which collations differ, and the first rule that gives all of its answers is taken.
 */
public final class KeyEquality {
    private static final KeyEquality EXACT = new KeyEquality(UnaryOperator.identity(), null);
    private static final Pair PADDING = new Pair("a", "a ");

    private static final List<Pair> PAIRS = List.of(
            // Accents, and one letter in two encodings or two widths.
            new Pair("a", "á"),
            new Pair("ä", "a\u0308"),
            new Pair("й", "и\u0306"),
            new Pair("a", "\uff41"),
            new Pair("l·l", "ll"),
            // Characters that are skipped, and digits that count as a number.
            new Pair("ab", "a\u0001b"),
            new Pair("ab", "a-b"),
            new Pair("1", "01"),
            // Letters that count as several, or several as one.
            new Pair("ss", "ß"),
            new Pair("aa", "å"),
            new Pair("ch", "cH"),
            new Pair("cs", "cS"),
            new Pair("ll", "lL"),
            new Pair("lj", "lJ"),
            // Letter case.
            new Pair("a", "A"),
            new Pair("i", "I"),
            new Pair("é", "É"),
            new Pair("σ", "ς"),
            // MariaDB's addresses and UUIDs, which drivers show as CHAR.
            new Pair("::1", "0::1"),
            new Pair("1.1.1.1", "1.1.1.01"),
            new Pair("00000000-0000-0000-0000-000000000001", "00000000000000000000000000000001"),
            PADDING);

    /** Letter case counts; or it does not, in ASCII, as citext has it, or as Java and H2 have it. */
    private static final List<IntUnaryOperator> CASE_RULES = List.of(
            letter -> letter,
            letter -> letter < 128 ? Character.toLowerCase(letter) : letter,
            Character::toLowerCase,
            letter -> Character.toLowerCase(Character.toUpperCase(letter)));

    private final UnaryOperator<String> spelling;
    private final @Nullable String obstacle;

    private KeyEquality(UnaryOperator<String> spelling, @Nullable String obstacle) {
        this.spelling = spelling;
        this.obstacle = obstacle;
    }

    /** It may borrow a connection, now and in {@link #identityOf}, so the caller must hold none. */
    public static KeyEquality of(ColumnProbe probe) throws SQLException {
        DatabaseColumn column = probe.column();
        if (column.isText()) {
            DataType type = column.type();
            return type != null && type.getKind() == DataType.Kind.STRING ? ofText(probe) : EXACT;
        }
        boolean opaque = column.element() != null
                || (column.javaClass() == String.class && !column.is("uuid") && !column.isEnum());
        return opaque ? unknown("it is " + column.typeName() + ", whose equal values can be spelt differently") : EXACT;
    }

    private static KeyEquality ofText(ColumnProbe probe) throws SQLException {
        Map<Pair, Boolean> answers = probe.compare(PAIRS);
        if (probe.column().isPadded()) {
            // Its codec drops the padding, whatever the collation says.
            answers.put(PADDING, true);
        }
        boolean ignoresPadding = answers.getOrDefault(PADDING, false);
        boolean hasWeights = probe.column().product() == Product.MYSQL;
        KeyEquality tried = EXACT;
        for (IntUnaryOperator rule : hasWeights ? CASE_RULES.subList(0, 1) : CASE_RULES) {
            tried = byRule(text -> respelt(ignoresPadding ? TextCodec.withoutPadding(text) : text, rule), answers);
            if (tried.obstacle == null) {
                return tried;
            }
        }
        if (!hasWeights) {
            return tried;
        }
        CollationWeights weights = new CollationWeights(probe, ignoresPadding);
        KeyEquality plain = byRule(weights, answers);
        if (plain.obstacle == null) {
            return plain;
        }
        KeyEquality contracting = byRule(text -> weights.apply(contracted(text)), answers);
        return contracting.obstacle == null ? contracting : plain;
    }

    /** Unicode's default table, as in MariaDB's uca1400, weighs these sequences as one character. */
    private static String contracted(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFC)
                .replace("l·", "l")
                .replace("L·", "L");
    }

    private static KeyEquality byRule(UnaryOperator<String> spelling, Map<Pair, Boolean> answers) {
        // A pair that the database finds equal explains more than one that only the rule does.
        return PAIRS.stream()
                .filter(pair -> answers.containsKey(pair)
                        && !answers.get(pair).equals(spelling.apply(pair.one()).equals(spelling.apply(pair.other()))))
                .min(Comparator.comparing(pair -> !answers.getOrDefault(pair, false)))
                .map(pair -> unknown("its collation or type takes \"%s\" and \"%s\" as %s"
                        .formatted(
                                pair.one(), pair.other(), answers.getOrDefault(pair, false) ? "equal" : "different")))
                .orElseGet(() -> new KeyEquality(spelling, null));
    }

    private static String respelt(String text, IntUnaryOperator rule) {
        StringBuilder respelt = new StringBuilder(text.length());
        text.codePoints().map(rule).forEach(respelt::appendCodePoint);
        return text.contentEquals(respelt) ? text : respelt.toString();
    }

    private static KeyEquality unknown(String obstacle) {
        return new KeyEquality(UnaryOperator.identity(), obstacle);
    }

    /** Why only the database can tell which values are equal. */
    public Optional<String> obstacle() {
        return Optional.ofNullable(obstacle);
    }

    /** Without an obstacle, a {@link Comparable} that is equal for the encoded values that the database takes as equal. */
    public Object identityOf(Object encoded) {
        if (encoded instanceof byte[] bytes) {
            return ByteBuffer.wrap(bytes);
        }
        return encoded instanceof String text ? spelling.apply(text) : encoded;
    }
}
