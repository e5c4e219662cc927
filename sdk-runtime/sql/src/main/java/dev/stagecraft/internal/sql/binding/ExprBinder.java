package dev.stagecraft.internal.sql.binding;

import static dev.stagecraft.internal.sql.syntax.QuerySyntax.position;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.sole;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.unquote;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.upperCase;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.internal.expressions.syntax.Syntax;
import dev.stagecraft.internal.expressions.terms.Limits;
import dev.stagecraft.internal.sql.algebra.Expr;
import dev.stagecraft.internal.sql.algebra.Expr.Form;
import dev.stagecraft.internal.sql.algebra.Order;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.syntax.Dialect;
import dev.stagecraft.internal.sql.syntax.QueryParser.AccessContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.AccessorContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.BracketsContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.BranchContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.ChoiceContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.ConjunctionContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.ExpressionContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.JoinedContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.LikeContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.NegationContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.NullTestContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.OrderContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.PredicateContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.PrimaryContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.ProductContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.SignedContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.SumContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Resolves the names in expressions; there is one method for each rule of the grammar. */
final class ExprBinder {
    private final Scope scope;
    private final CallBinder calls;

    ExprBinder(Scope scope) {
        this.scope = scope;
        this.calls = new CallBinder(scope, this);
    }

    CallBinder calls() {
        return calls;
    }

    /** An expression, an operand of {@code AND}, or the left of a predicate, over the scope's present rows. */
    Expr read(ParserRuleContext tree) {
        return scope.lens.apply(
                tree instanceof ExpressionContext whole
                        ? expression(whole)
                        : tree instanceof NegationContext test ? negation(test) : joined((JoinedContext) tree));
    }

    /** As in PostgreSQL, a null counts as the highest value. */
    List<Order> order(@Nullable OrderContext tree, Function<ExpressionContext, Expr> reader) {
        return tree == null
                ? List.of()
                : each(tree.term(), term -> {
                    String nulls = term.nulls == null ? term.DESC() != null ? "FIRST" : "LAST" : upperCase(term.nulls);
                    if (!nulls.equals("FIRST") && !nulls.equals("LAST")) {
                        throw new QueryException(
                                position(term.nulls), "expected FIRST or LAST, found " + term.nulls.getText());
                    }
                    return new Order(
                            reader.apply(term.expression()).bare(), term.DESC() != null, nulls.equals("FIRST"));
                });
    }

    /** The alias, where the tree is {@code alias.*}; otherwise null. */
    static @Nullable Token starIn(ExpressionContext tree) {
        AccessContext access = sole(tree, AccessContext.class);
        return access != null
                        && isName(access.primary())
                        && access.accessor().size() == 1
                        && access.accessor(0).star != null
                ? access.getStart()
                : null;
    }

    /** What a path or a call is called where nothing else names it. It starts with a name. */
    String nameOf(AccessContext tree) {
        List<Token> words = tree.accessor().stream()
                .filter(accessor -> accessor.word() != null)
                .map(AccessorContext::getStop)
                .toList();
        if (!isName(tree.primary()) || constructsArray(tree) || DialectCalls.boundOf(tree.getStart(), scope) != null) {
            return words.isEmpty()
                    ? unquote(tree.getStart()).toLowerCase(Locale.ROOT)
                    : unquote(words.get(words.size() - 1));
        }
        Scope.Match match = resolve(tree);
        return words.size() < match.names() ? match.spelling() : unquote(words.get(words.size() - 1));
    }

    Expr expression(ExpressionContext tree) {
        Expr known = scope.known.get(tree);
        return known != null ? known : chain(Form.OTHER, " OR ", each(tree.conjunction(), this::conjunction));
    }

    private Expr conjunction(ConjunctionContext tree) {
        return chain(Form.AND, " AND ", each(tree.negation(), this::negation));
    }

    private Expr negation(NegationContext tree) {
        Expr operand = DialectCalls.decided(predicate(tree.predicate()), tree.predicate(), scope.dialect());
        // Each NOT also checks that its operand is a condition.
        int count = tree.NOT().isEmpty() ? 0 : 2 - tree.NOT().size() % 2;
        return count == 0
                ? operand
                : Expr.joining(Form.OTHER, "NOT ".repeat(count), "", "", List.of(operand), position(tree));
    }

    private Expr predicate(PredicateContext tree) {
        Expr subject = joined(tree.joined());
        String not = tree.NOT() == null ? " " : " NOT ";
        if (tree.comparison() != null) {
            return chain(
                    Form.COMPARISON,
                    " " + tree.comparison().operator.getText() + " ",
                    List.of(subject, joined(tree.comparison().joined())));
        }
        if (tree.nullTest() != null) {
            NullTestContext test = tree.nullTest();
            String is = test.NOT() == null ? " IS " : " IS NOT ";
            return test.joined() != null
                    ? chain(Form.COMPARISON, is + "DISTINCT FROM ", List.of(subject, joined(test.joined())))
                    : of(Form.OTHER, List.of("", is + upperCase(test.getStop())), List.of(subject));
        }
        if (tree.between() != null) {
            return of(
                    tree.NOT() == null ? Form.BETWEEN : Form.OTHER,
                    List.of("", not + "BETWEEN ", " AND ", ""),
                    List.of(
                            subject,
                            joined(tree.between().joined(0)),
                            joined(tree.between().joined(1))));
        }
        if (tree.like() != null) {
            LikeContext like = tree.like();
            return of(
                    Form.OTHER,
                    List.of(
                            "",
                            not + upperCase(like.getStart()) + " ",
                            like.STRING() == null
                                    ? ""
                                    : " ESCAPE " + like.STRING().getText()),
                    List.of(subject, joined(like.joined())));
        }
        if (tree.inList() == null) {
            return subject;
        }
        if (tree.inList().subquery() != null) {
            Expr found = new Subquery(scope, tree.inList().subquery()).contains(scope.lens.apply(subject));
            return tree.NOT() == null ? found : Expr.of(Form.OTHER, "NOT ?", found);
        }
        Expr list = Expr.joining(
                Form.CLOSED,
                "(",
                ", ",
                ")",
                each(tree.inList().expression(), this::expression),
                position(tree.inList()));
        return chain(Form.OTHER, not + "IN ", List.of(subject, list));
    }

    private Expr joined(JoinedContext tree) {
        if (scope.dialect() == Dialect.KSQL && tree.sum().size() > 1) {
            throw new QueryException(
                    position(tree),
                    "ksqlDB's || skips nulls, and Stagecraft's gives null; write CONCAT("
                            + tree.sum().stream().map(Syntax::source).collect(joining(", ")) + ")");
        }
        return chain(Form.OTHER, " || ", each(tree.sum(), this::sum));
    }

    private Expr sum(SumContext tree) {
        return chain(Form.SUM, tree.operators, each(tree.product(), this::product));
    }

    private Expr product(ProductContext tree) {
        return chain(Form.OTHER, tree.operators, each(tree.signed(), this::signed));
    }

    private Expr signed(SignedContext tree) {
        Expr operand = access(tree.access());
        String sign =
                tree.signs.stream().filter(each -> each.getText().equals("-")).count() % 2 == 1 ? "-" : "+";
        return tree.signs.isEmpty()
                ? operand
                : Expr.joining(Form.OTHER, sign, "", "", List.of(operand), position(tree));
    }

    private Expr access(AccessContext tree) {
        Expr value;
        int used = 0;
        Expr bound = isName(tree.primary()) ? DialectCalls.boundOf(tree.getStart(), scope) : null;
        if (bound != null) {
            value = bound;
        } else if (constructsArray(tree)) {
            value = array(tree.accessor(used++).brackets());
        } else if (isName(tree.primary())) {
            Scope.Match match = resolve(tree);
            value = match.value();
            used = match.names() - 1;
        } else {
            value = primary(tree.primary());
        }
        List<AccessorContext> accessors = tree.accessor();
        QueryException.at(position(tree), () -> {
            Limits.checkDepth(accessors.size(), 1);
            return accessors;
        });
        for (AccessorContext accessor : accessors.subList(used, accessors.size())) {
            if (accessor.star != null) {
                throw new QueryException(
                        position(accessor.star), "alias.* stands only on its own in SELECT, or in STRUCT(...)");
            }
            // A number's dot would be read as its own.
            Expr owner = value.asWord().isEmpty()
                    ? value
                    : Expr.joining(Form.PARENTHESES, "(", "", ")", List.of(value), value.position());
            value = accessor.word() != null
                    ? of(Form.CLOSED, List.of("", "." + Expr.quote(unquote(accessor.getStop()))), List.of(owner))
                    : chain(Form.CLOSED, "", List.of(owner, subscript(accessor.brackets())));
        }
        return value;
    }

    private Scope.Match resolve(AccessContext tree) {
        AccessorContext next = tree.accessor(0);
        boolean isQualified =
                next != null && next.word() != null && next.getStart().getText().equals(".");
        return scope.resolve(tree.getStart(), isQualified ? next.getStop() : null);
    }

    private static boolean isName(PrimaryContext tree) {
        return tree.name() != null && tree.getChildCount() == 1;
    }

    private boolean constructsArray(AccessContext tree) {
        return isName(tree.primary())
                && upperCase(tree.getStart()).equals("ARRAY")
                && tree.accessor(0) != null
                && tree.accessor(0).brackets() != null
                && scope.find(tree.getStart(), null) == null;
    }

    private Expr primary(PrimaryContext tree) {
        int position = position(tree);
        if (tree.literal != null) {
            return Expr.word(tree.STRING() != null ? tree.getText() : upperCase(tree.literal), position);
        }
        if (tree.expression() != null) {
            return Expr.joining(Form.PARENTHESES, "(", "", ")", List.of(expression(tree.expression())), position);
        }
        if (tree.brackets() != null) {
            return array(tree.brackets());
        }
        if (tree.choice() != null) {
            return choice(tree.choice());
        }
        if (tree.name() == null) {
            return new Subquery(scope, tree.subquery()).scalar().enclosed();
        }
        return tree.STRING() == null
                ? calls.bind(tree)
                : Expr.word(
                        upperCase(tree.getStart()) + " " + tree.STRING().getText()
                                + (tree.unit == null ? "" : " " + upperCase(tree.unit)),
                        position);
    }

    private Expr subscript(BracketsContext tree) {
        List<Expr> parts = each(
                tree.expression(),
                part -> expression(scope.dialect() == Dialect.KSQL ? DialectCalls.subscriptIn(part) : part));
        return Expr.joining(Form.CLOSED, "[", ", ", "]", parts, position(tree));
    }

    private Expr array(BracketsContext tree) {
        return Expr.joining(Form.CLOSED, "[", ", ", "]", each(tree.expression(), this::expression), position(tree));
    }

    private Expr choice(ChoiceContext tree) {
        Supplier<Expr> outerGuard = scope.guard;
        Expr subject = tree.subject == null ? null : expression(tree.subject);
        List<Expr> tests = new ArrayList<>();
        List<Expr> results = new ArrayList<>();
        for (BranchContext branch : tree.branch()) {
            scope.guard = tests.isEmpty() ? outerGuard : () -> reaches(outerGuard, subject, tests, tests.size());
            tests.add(expression(branch.expression(0)));
            scope.guard = () -> reaches(outerGuard, subject, tests, tests.size() - 1);
            results.add(expression(branch.expression(1)));
        }
        if (tree.otherwise != null) {
            scope.guard = () -> reaches(outerGuard, subject, tests, tests.size());
            results.add(expression(tree.otherwise));
        }
        scope.guard = outerGuard;
        return choice(subject, tests, results, position(tree));
    }

    /** Whether the result of this number is the one that counts. */
    private static Expr reaches(
            @Nullable Supplier<Expr> outerGuard, @Nullable Expr subject, List<Expr> tests, int result) {
        int position = tests.get(0).position();
        Expr own = choice(
                subject,
                tests,
                IntStream.rangeClosed(0, tests.size())
                        .mapToObj(i -> Expr.word(i == result ? "TRUE" : "FALSE", position))
                        .toList(),
                position);
        return outerGuard == null ? own : Expr.of(Form.CLOSED, "CASE WHEN ? THEN ? END", outerGuard.get(), own);
    }

    /** @param results one for each test, and perhaps one for {@code ELSE} */
    private static Expr choice(@Nullable Expr subject, List<Expr> tests, List<Expr> results, int position) {
        List<String> words = new ArrayList<>(subject == null ? List.of() : List.of("CASE "));
        List<Expr> operands = new ArrayList<>(subject == null ? List.of() : List.of(subject));
        for (int i = 0; i < results.size(); i++) {
            words.addAll(
                    i == tests.size()
                            ? List.of(" ELSE ")
                            : List.of(words.isEmpty() ? "CASE WHEN " : " WHEN ", " THEN "));
            operands.addAll(i == tests.size() ? List.of(results.get(i)) : List.of(tests.get(i), results.get(i)));
        }
        words.add(" END");
        return new Expr(Form.CLOSED, words, operands, null, position);
    }

    private static Expr of(Form form, List<String> words, List<Expr> operands) {
        return new Expr(form, words, operands, null, operands.get(0).position());
    }

    private static Expr chain(Form form, String operator, List<Expr> operands) {
        return operands.size() == 1
                ? operands.get(0)
                : Expr.joining(form, "", operator, "", operands, operands.get(0).position());
    }

    private static Expr chain(Form form, List<Token> operators, List<Expr> operands) {
        List<String> words = new ArrayList<>(List.of(""));
        operators.forEach(operator -> words.add(" " + operator.getText() + " "));
        words.add("");
        return operands.size() == 1 ? operands.get(0) : of(form, words, operands);
    }

    /** A loop, since a stream would put ten more frames on the stack for each rule at each level of nesting. */
    static <T, R> List<R> each(List<T> trees, Function<T, R> binder) {
        List<R> bound = new ArrayList<>(trees.size());
        for (T tree : trees) {
            bound.add(binder.apply(tree));
        }
        return bound;
    }
}
