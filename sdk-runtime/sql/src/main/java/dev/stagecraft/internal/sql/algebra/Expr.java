package dev.stagecraft.internal.sql.algebra;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.expressions.syntax.SqlLexer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An expression whose names are resolved. It is text with holes for its operands, since the expression language gives it its
 * types and meaning later. Two that differ only in their positions are equal.
 *
 * @param words the text before, between and after the operands; for an attribute, its name
 */
public record Expr(
        Form form,
        List<String> words,
        List<Expr> operands,
        @Nullable Column column,
        int position) {
    private static final Set<String> KEYWORDS = IntStream.rangeClosed(0, SqlLexer.VOCABULARY.getMaxTokenType())
            .mapToObj(SqlLexer.VOCABULARY::getDisplayName)
            .filter(name -> name.startsWith("'"))
            .map(name -> name.replace("'", ""))
            .collect(toSet());

    /** What planning needs to tell apart. Those before {@code AND} need no parentheses as operands. */
    public enum Form {
        COLUMN,
        ATTRIBUTE,
        PARENTHESES,
        CLOSED,
        AND,
        COMPARISON,
        BETWEEN,
        SUM,
        OTHER
    }

    public static Expr of(Column column, int position) {
        return new Expr(Form.COLUMN, List.of(""), List.of(), column, position);
    }

    static Expr attribute(String name) {
        return new Expr(Form.ATTRIBUTE, List.of(name), List.of(), null, 0);
    }

    /** A constant, or a name that the language itself has. */
    public static Expr word(String text, int position) {
        return new Expr(Form.CLOSED, List.of(text), List.of(), null, position);
    }

    /** @param template has a question mark for each operand */
    public static Expr of(Form form, String template, Expr... operands) {
        return new Expr(
                form,
                List.of(template.split("\\?", -1)),
                Stream.of(operands).map(Expr::enclosed).toList(),
                null,
                operands[0].position);
    }

    public static Expr joining(
            Form form, String before, String between, String after, List<Expr> operands, int position) {
        List<String> words = new ArrayList<>(List.of(operands.isEmpty() ? before + after : before));
        IntStream.range(0, operands.size()).forEach(i -> words.add(i + 1 < operands.size() ? between : after));
        return new Expr(form, words, operands, null, position);
    }

    static Expr and(List<Expr> conditions) {
        return conditions.size() == 1
                ? conditions.get(0)
                : joining(
                        Form.AND,
                        "",
                        " AND ",
                        "",
                        conditions.stream()
                                .map(each -> each.form == Form.OTHER ? each.enclosed() : each)
                                .toList(),
                        conditions.get(0).position);
    }

    /** Fit to be any operator's operand. */
    public Expr enclosed() {
        return form.compareTo(Form.AND) < 0
                ? this
                : new Expr(Form.PARENTHESES, List.of("(", ")"), List.of(this), null, position);
    }

    /** Without parentheses around it. */
    public Expr bare() {
        return form == Form.PARENTHESES ? operands.get(0).bare() : this;
    }

    public List<Expr> conjuncts() {
        return bare().form == Form.AND
                ? bare().operands.stream()
                        .flatMap(operand -> operand.conjuncts().stream())
                        .toList()
                : List.of(bare());
    }

    /** Of a comparison; otherwise the empty text. */
    String operator() {
        return form == Form.COMPARISON ? words.get(1).strip() : "";
    }

    /** The text of a {@link #word}; otherwise the empty text. */
    public String asWord() {
        return bare().form == Form.CLOSED && bare().operands.isEmpty()
                ? bare().words.get(0)
                : "";
    }

    /** Each use of a column. */
    public List<Expr> references() {
        List<Expr> found = new ArrayList<>();
        addReferences(found);
        return found;
    }

    private void addReferences(List<Expr> found) {
        if (column != null) {
            found.add(this);
        }
        for (Expr operand : operands) {
            operand.addReferences(found);
        }
    }

    public Set<Column> columns() {
        return references().stream().map(Expr::column).collect(toCollection(LinkedHashSet::new));
    }

    /** @param replacement gives null for a part that stays, whose operands are then asked about */
    public Expr replace(Function<Expr, @Nullable Expr> replacement) {
        Expr other = replacement.apply(this);
        if (other != null) {
            return other.operands.isEmpty()
                    ? new Expr(other.form, other.words, other.operands, other.column, position)
                    : other.enclosed();
        }
        List<Expr> replaced = new ArrayList<>();
        for (Expr operand : operands) {
            replaced.add(operand.replace(replacement));
        }
        return new Expr(form, words, replaced, column, position);
    }

    Expr replaceColumns(Map<Column, Expr> values) {
        return replace(part -> part.column == null ? null : values.get(part.column));
    }

    /** @param positions is given the position in the query for each offset of the text at which a part starts */
    void write(StringBuilder text, NavigableMap<Integer, Integer> positions) {
        positions.put(text.length(), position);
        text.append(column != null ? column.toString() : form == Form.ATTRIBUTE ? quote(words.get(0)) : words.get(0));
        for (int i = 0; i < operands.size(); i++) {
            operands.get(i).write(text, positions);
            text.append(words.get(i + 1));
        }
    }

    public static String quote(String name) {
        return KEYWORDS.contains(name.toUpperCase(Locale.ROOT)) ? Names.backticked(name) : Names.quote(name);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Expr expr
                && form == expr.form
                && words.equals(expr.words)
                && Objects.equals(column, expr.column)
                && operands.equals(expr.operands);
    }

    @Override
    public int hashCode() {
        return Objects.hash(words, column, operands);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        bare().write(text, new TreeMap<>());
        return text.toString();
    }
}
