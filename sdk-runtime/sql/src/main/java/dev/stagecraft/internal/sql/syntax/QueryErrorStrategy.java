package dev.stagecraft.internal.sql.syntax;

import dev.stagecraft.internal.expressions.syntax.SyntaxErrorStrategy;
import dev.stagecraft.internal.expressions.terms.Problems;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Says what a query should have had at a token, and what to write in place of what other dialects have. */
final class QueryErrorStrategy extends SyntaxErrorStrategy {
    private static final String FIRST_ROWS = "write ORDER BY ... LIMIT n, or filter on ROW_NUMBER() in an outer query";
    private static final String FRAMES = "OVER takes no frame; aggregate over time with WINDOW HOPPING";
    private static final Map<String, String> LACKING = Map.ofEntries(
            Map.entry("ANTI", "write WHERE NOT EXISTS (SELECT ...)"),
            Map.entry("ASOF", "join a table, which is as it is now"),
            Map.entry("EXCEPT", "write WHERE NOT EXISTS (SELECT ...); or, to leave columns out, list the others"),
            Map.entry("MINUS", "write WHERE NOT EXISTS (SELECT ...)"),
            Map.entry("INTERSECT", "write WHERE EXISTS (SELECT ...)"),
            Map.entry("SEMI", "write WHERE EXISTS (SELECT ...)"),
            Map.entry("FETCH", FIRST_ROWS),
            Map.entry("OFFSET", FIRST_ROWS),
            Map.entry("TOP", FIRST_ROWS),
            Map.entry("QUALIFY", "filter on ROW_NUMBER() in an outer query"),
            Map.entry("NATURAL", "name the columns with JOIN ... USING (...)"),
            Map.entry("RECURSIVE", "a query cannot read itself; join once for each level"),
            Map.entry("GROUPING", "write one GROUP BY for each set, with UNION ALL"),
            Map.entry("ROWS", FRAMES),
            Map.entry("AT", "in place of AT TIME ZONE, write TO_LOCAL(time, 'Europe/London')"),
            Map.entry("FOR", "a stream meets a table as that is now, so leave FOR SYSTEM_TIME out"),
            Map.entry("RANGE", FRAMES),
            Map.entry("VALUES", "read constant rows from a file or a topic"),
            Map.entry(
                    "TABLE",
                    "call a stage as FROM stage(input, option => value), and write windows as WINDOW TUMBLING (SIZE 1 HOUR)"));

    @Override
    protected String hintFor(Parser parser, IntervalSet expected) {
        String current = parser.getCurrentToken().getText();
        Token before = parser.getTokenStream().LT(-1);
        String previous = before == null ? "" : before.getText();
        if (previous.equals("->") && (current.equals(">") || current.startsWith("'"))) {
            return "read a field as doc.name, or with JSON_VALUE(doc, '$.name')";
        }
        if (current.equals(",") && parser.getContext() instanceof QueryParser.PrimaryContext) {
            return "for several values, write STRUCT(a, b), or EXISTS in place of IN";
        }
        for (int offset : new int[] {1, -1}) {
            Token token = parser.getTokenStream().LT(offset);
            String word = token == null ? "" : token.getText().toUpperCase(Locale.ROOT);
            if (LACKING.containsKey(word) && (!word.equals("AT") || isZoneAt(parser, offset))) {
                return "there is no " + word + " here: " + LACKING.get(word);
            }
        }
        boolean endsAList = parser.getCurrentToken().getType() == QueryLexer.FROM && previous.equals(",");
        if (current.equalsIgnoreCase("EVENTTIME") || previous.equalsIgnoreCase("EVENTTIME")) {
            return "an event gets its time at its source; declare that with CREATE STREAM ... WITH (TIMESTAMP = 'column')";
        }
        return endsAList ? "remove the comma before it" : super.hintFor(parser, expected);
    }

    /** It is also a common name of a column. */
    private static boolean isZoneAt(Parser parser, int offset) {
        return parser.getTokenStream().LT(offset == 1 ? 2 : 1).getText().equalsIgnoreCase("TIME");
    }

    @Override
    protected String describe(Parser parser, IntervalSet expected) {
        if (expected.contains(QueryLexer.OTHER)) {
            return "the rest of the type";
        }
        if (expected.contains(Token.EOF)) {
            return "an operator, a clause or the end";
        }
        if (expected.contains(QueryLexer.NAME) && expected.contains(QueryLexer.NUMBER)) {
            return expected.contains(QueryLexer.CASE) ? "a value" : "an amount, as in 5 MINUTES";
        }
        if (expected.contains(QueryLexer.ESCAPE) && expected.contains(QueryLexer.NAME)) {
            return "a name";
        }
        // After a value dozens of tokens fit, of which few are likely meant.
        List<String> closers = Stream.of("','", "FROM", "')'", "']'", "THEN", "END")
                .map(parser::getTokenType)
                .filter(expected::contains)
                .map(type -> spell(parser, type))
                .toList();
        return Problems.anyOf(
                !closers.isEmpty()
                        ? closers
                        : expected.toList().stream()
                                .map(type -> switch (type) {
                                    case QueryParser.SUBQUERY -> "a query in parentheses";
                                    case QueryLexer.NAME -> "a word";
                                    default -> spell(parser, type);
                                })
                                .toList());
    }
}
