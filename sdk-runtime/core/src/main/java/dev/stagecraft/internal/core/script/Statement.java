package dev.stagecraft.internal.core.script;

import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.core.yaml.ScalarSource;
import dev.stagecraft.internal.core.yaml.Variables;
import dev.stagecraft.internal.sql.syntax.QueryLexer;
import dev.stagecraft.internal.sql.syntax.QuerySyntax;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;

/** The tokens of one statement, read from the left. Variables are replaced within a name, a value or a query, as in YAML. */
public final class Statement {
    private static final Set<String> QUOTES = Set.of("'", "\"", "`");
    private static final Pattern PART_OF_A_NAME = Pattern.compile("[\\p{L}\\p{N}_.$`\"-][\\s\\S]*");

    /**
     * @param parts those between its dots
     * @param isQuoted whether its letter case is meant
     */
    public record Name(String text, List<String> parts, boolean isQuoted, Location location) {
        /** As ksqlDB would store it. */
        String upperCase() {
            return isQuoted ? text : text.toUpperCase(Locale.ROOT);
        }
    }

    private final String file;
    private final List<Token> tokens;
    private final Variables variables;
    private int next;

    private Statement(String file, List<Token> tokens, Variables variables) {
        this.file = file;
        this.tokens = tokens;
        this.variables = variables;
    }

    /** @param file its name in messages */
    public static List<Statement> allIn(String file, String text, Variables variables) {
        List<Statement> statements = new ArrayList<>();
        List<Token> tokens = new ArrayList<>();
        for (Token token : tokensOf(text)) {
            if (!token.getText().equals(";")) {
                tokens.add(token);
            } else if (!tokens.isEmpty()) {
                statements.add(new Statement(file, tokens, variables));
                tokens = new ArrayList<>();
            }
            if (isLeftOpen(token)) {
                throw new Statement(file, List.of(token), variables).problem("this quote or comment is never closed");
            }
        }
        if (!tokens.isEmpty()) {
            statements.add(new Statement(file, tokens, variables));
        }
        return statements;
    }

    /** Whether a prompt has all of its last statement. */
    public static boolean isComplete(String text) {
        List<? extends Token> tokens = tokensOf(text);
        return tokens.isEmpty()
                || (tokens.get(tokens.size() - 1).getText().equals(";")
                        && tokens.stream().noneMatch(Statement::isLeftOpen));
    }

    private static List<? extends Token> tokensOf(String text) {
        return new QueryLexer(CharStreams.fromString(text)).getAllTokens();
    }

    private static boolean isLeftOpen(Token token) {
        return QUOTES.contains(token.getText()) || token.getType() == QueryLexer.OPEN_COMMENT;
    }

    boolean isAt(String... words) {
        return next + words.length <= tokens.size()
                && IntStream.range(0, words.length)
                        .allMatch(i -> tokens.get(next + i).getText().equalsIgnoreCase(words[i]));
    }

    boolean isAtEnd() {
        return next == tokens.size();
    }

    boolean take(String... words) {
        boolean isThere = isAt(words);
        next += isThere ? words.length : 0;
        return isThere;
    }

    void expect(String... words) {
        if (!take(words)) {
            throw unexpected(String.join(" ", words).replaceFirst("^\\W$", "\"$0\""));
        }
    }

    void expectEnd() {
        if (!isAtEnd()) {
            throw unexpected("\";\"");
        }
    }

    /** Whether these words follow each other anywhere. */
    boolean has(String... words) {
        return Collections.indexOfSubList(
                        tokens.stream().map(QuerySyntax::upperCase).toList(), List.of(words))
                >= 0;
    }

    /** Whether it is {@code WITH name AS (...)} and no more. */
    boolean isADefinition() {
        int depth = 0;
        for (int i = 0; i < tokens.size(); i++) {
            String text = tokens.get(i).getText();
            depth += text.equals("(") ? 1 : text.equals(")") ? -1 : 0;
            if (depth == 0 && text.equals(")")) {
                return isAt("WITH") && i == tokens.size() - 1;
            }
        }
        return false;
    }

    /** Reads items in parentheses, with commas between them. */
    <T> List<T> list(Supplier<T> item) {
        expect("(");
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (take(","));
        if (!take(")")) {
            throw unexpected("\",\" or \")\"");
        }
        return items;
    }

    /** With any hyphens and dots, as a topic's name has them. */
    Name name() {
        Location location = location();
        int first = next;
        StringBuilder text = new StringBuilder();
        List<String> parts = new ArrayList<>(List.of(""));
        boolean isQuoted = false;
        while (!isAtEnd()
                && PART_OF_A_NAME.matcher(tokens.get(next).getText()).matches()
                && (next == first || touchesTheLast())) {
            Token token = tokens.get(next++);
            String part = QuerySyntax.unquote(token);
            isQuoted |= !part.equals(token.getText());
            text.append(part);
            if (token.getText().equals(".")) {
                parts.add("");
            } else {
                parts.set(parts.size() - 1, parts.get(parts.size() - 1) + part);
            }
        }
        if (text.isEmpty()) {
            next = first;
            throw unexpected("a name");
        }
        return new Name(replaced(text.toString(), location), parts, isQuoted, location);
    }

    private boolean touchesTheLast() {
        return tokens.get(next).getStartIndex() == tokens.get(next - 1).getStopIndex() + 1;
    }

    boolean isAtText() {
        return !isAtEnd() && tokens.get(next).getType() == QueryLexer.STRING;
    }

    /** Text in quotes, or else a number or a word. */
    Node.Scalar value() {
        Location location = location();
        int first = next;
        if (isAtText()) {
            return scalar(tokens.get(next).getText(), QuerySyntax.unquote(tokens.get(next++)), location);
        }
        if (isAtEnd()
                || !PART_OF_A_NAME.matcher(tokens.get(next).getText()).matches()
                || tokens.get(next).getType() == QueryLexer.DOUBLE_QUOTED) {
            throw unexpected("a value, such as text in single quotes");
        }
        name();
        return textFrom(first);
    }

    /** An expression in a list. */
    Node.Scalar untilComma() {
        int first = next;
        for (int depth = 0; !isAtEnd() && (depth > 0 || !(isAt(",") || isAt(")"))); next++) {
            depth += isAt("(") || isAt("[") ? 1 : isAt(")") || isAt("]") ? -1 : 0;
        }
        return textFrom(first);
    }

    /** @param after how many tokens at the end are not part of it */
    Node.Scalar rest(int after) {
        int first = next;
        next = Math.max(first, tokens.size() - after);
        return textFrom(first);
    }

    private Node.Scalar textFrom(int first) {
        if (first == next) {
            throw unexpected("a value or a query");
        }
        Token start = tokens.get(first);
        String text = start.getInputStream()
                .getText(Interval.of(start.getStartIndex(), tokens.get(next - 1).getStopIndex()));
        return scalar(text, text, locationOf(start));
    }

    private Node.Scalar scalar(String raw, String written, Location location) {
        return new Node.Scalar(replaced(written, location), false, location, new ScalarSource(raw, written, variables));
    }

    private String replaced(String written, Location location) {
        return variables.replace(written, message -> {
            throw ProblemsException.at(location, message);
        });
    }

    boolean keepsVariables() {
        return variables.equals(Variables.KEPT);
    }

    /** Of the next token, or else of the last. */
    public Location location() {
        return locationOf(tokens.get(Math.min(next, tokens.size() - 1)));
    }

    private Location locationOf(Token token) {
        return new Location(file, token.getLine(), token.getCharPositionInLine() + 1);
    }

    ProblemsException unexpected(String expected) {
        // Text may be a secret.
        String found = isAtEnd()
                ? "the end"
                : isAtText() ? "text" : Values.describe(tokens.get(next).getText());
        return problem("expected " + expected + ", found " + found);
    }

    ProblemsException problem(String message) {
        return ProblemsException.at(location(), message);
    }
}
