package dev.stagecraft.internal.expressions;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.expressions.syntax.SqlLexer;
import dev.stagecraft.internal.expressions.syntax.SqlParser.AccessContext;
import dev.stagecraft.internal.expressions.syntax.SqlParser.AccessorContext;
import dev.stagecraft.internal.expressions.syntax.SqlParser.BracketsContext;
import dev.stagecraft.internal.expressions.syntax.SqlParser.ChoiceContext;
import dev.stagecraft.internal.expressions.syntax.SqlParser.ConjunctionContext;
import dev.stagecraft.internal.expressions.syntax.SqlParser.ExpressionContext;
import dev.stagecraft.internal.expressions.syntax.SqlParser.JoinedContext;
import dev.stagecraft.internal.expressions.syntax.SqlParser.LikeContext;
import dev.stagecraft.internal.expressions.syntax.SqlParser.NegationContext;
import dev.stagecraft.internal.expressions.syntax.SqlParser.NullTestContext;
import dev.stagecraft.internal.expressions.syntax.SqlParser.PredicateContext;
import dev.stagecraft.internal.expressions.syntax.SqlParser.PrimaryContext;
import dev.stagecraft.internal.expressions.syntax.SqlParser.ProductContext;
import dev.stagecraft.internal.expressions.syntax.SqlParser.SignedContext;
import dev.stagecraft.internal.expressions.syntax.SqlParser.SumContext;
import dev.stagecraft.internal.expressions.syntax.Syntax;
import dev.stagecraft.internal.expressions.terms.Access;
import dev.stagecraft.internal.expressions.terms.Arithmetic;
import dev.stagecraft.internal.expressions.terms.ArithmeticOperator;
import dev.stagecraft.internal.expressions.terms.Coercions;
import dev.stagecraft.internal.expressions.terms.Comparisons;
import dev.stagecraft.internal.expressions.terms.Constructors;
import dev.stagecraft.internal.expressions.terms.Logic;
import dev.stagecraft.internal.expressions.terms.Problems;
import dev.stagecraft.internal.expressions.terms.Term;
import dev.stagecraft.internal.expressions.terms.TextOperators;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.antlr.v4.runtime.Token;

/** Walks a parse tree and builds its term; there is one method for each rule of the grammar. */
final class TermBuilder {
    private final Scope scope;
    private final FunctionCatalog functions;

    TermBuilder(Scope scope, FunctionCatalog functions) {
        this.scope = scope;
        this.functions = functions;
    }

    /** A whole expression. For a delete, each test under its AND, OR and NOT is unknown if it reads an absent column. */
    Term whole(ExpressionContext tree) {
        return disjunction(tree, this::outermostPredicate);
    }

    private Term outermostPredicate(PredicateContext tree) {
        ExpressionContext group = Syntax.parenthesised(tree);
        if (group != null) {
            return whole(group);
        }
        int mark = scope.mark();
        Term term = predicate(tree);
        boolean isTest = term.kind() == DataType.Kind.BOOLEAN || Syntax.isUnderAnOperator(tree);
        return isTest ? Logic.unknownInDeletesWithout(scope.attributesReadSince(mark), term) : term;
    }

    private Term expression(ExpressionContext tree) {
        return disjunction(tree, this::predicate);
    }

    private static Term disjunction(ExpressionContext tree, Function<PredicateContext, Term> leaf) {
        List<Term> operands = each(tree.conjunction(), operand -> conjunction(operand, leaf));
        return operands.size() == 1 ? operands.get(0) : Logic.or(operands);
    }

    private static Term conjunction(ConjunctionContext tree, Function<PredicateContext, Term> leaf) {
        List<Term> operands = each(tree.negation(), operand -> negation(operand, leaf));
        return operands.size() == 1 ? operands.get(0) : Logic.and(operands);
    }

    private static Term negation(NegationContext tree, Function<PredicateContext, Term> leaf) {
        Term term = leaf.apply(tree.predicate());
        for (int i = tree.NOT().size(); i > 0; i--) {
            term = Logic.not(term, Syntax.position(tree));
        }
        return term;
    }

    private Term predicate(PredicateContext tree) {
        Term term = joined(tree.joined());
        if (tree.comparison() != null) {
            term = Comparisons.compare(
                    tree.comparison().operator.getText(),
                    term,
                    joined(tree.comparison().joined()));
        } else if (tree.nullTest() != null) {
            term = nullTest(term, tree.nullTest());
        } else if (tree.inList() != null) {
            term = Comparisons.in(term, each(tree.inList().expression(), this::expression));
        } else if (tree.between() != null) {
            term = Comparisons.between(
                    term,
                    joined(tree.between().joined(0)),
                    joined(tree.between().joined(1)));
        } else if (tree.like() != null) {
            term = like(term, tree.like());
        }
        return tree.NOT() == null ? term : Logic.not(term, term.position());
    }

    private Term nullTest(Term subject, NullTestContext tree) {
        Term test = tree.joined() != null
                ? Comparisons.distinct(subject, joined(tree.joined()))
                : Logic.is(subject, tree.NULL() != null ? null : tree.TRUE() != null);
        return tree.NOT() == null ? test : Logic.not(test, test.position());
    }

    private Term like(Term subject, LikeContext tree) {
        Term escape =
                tree.STRING() == null ? null : Literals.plain(tree.STRING().getSymbol());
        return TextOperators.like(subject, joined(tree.joined()), escape, tree.ILIKE() != null);
    }

    private Term joined(JoinedContext tree) {
        List<Term> operands = each(tree.sum(), this::sum);
        return operands.size() == 1 ? operands.get(0) : TextOperators.join(operands);
    }

    private Term sum(SumContext tree) {
        List<ProductContext> products = tree.product();
        List<Term> operands = new ArrayList<>(List.of(product(products.get(0))));
        List<ArithmeticOperator> operators = new ArrayList<>();
        for (int i = 1; i < products.size(); i++) {
            ArithmeticOperator operator =
                    ArithmeticOperator.of(tree.operators.get(i - 1).getText());
            PrimaryContext operand = Syntax.soleOperand(products.get(i));
            if (operand != null
                    && operand.STRING() != null
                    && operand.getStart().getText().equalsIgnoreCase("INTERVAL")) {
                operands = new ArrayList<>(List.of(shift(Arithmetic.chain(operands, operators), operator, operand)));
                operators = new ArrayList<>();
            } else {
                operands.add(product(products.get(i)));
                operators.add(operator);
            }
        }
        return Arithmetic.chain(operands, operators);
    }

    private Term shift(Term time, ArithmeticOperator operator, PrimaryContext interval) {
        if (interval.unit == null) {
            throw Problems.expected(
                    "an amount and a unit, as in INTERVAL '1' DAY,",
                    Syntax.position(interval),
                    Values.describe(Syntax.source(interval)));
        }
        Term unit = Term.constant(DataType.STRING, interval.unit.getText(), Syntax.position(interval.unit));
        Term amount = Coercions.to(Literals.plain(interval.STRING().getSymbol()), DataType.LONG);
        Term signed = operator == ArithmeticOperator.ADD ? amount : Arithmetic.negate(amount, amount.position());
        return functions.call("DATE_ADD", time.position(), List.of(unit, signed, time));
    }

    private Term product(ProductContext tree) {
        return Arithmetic.chain(
                each(tree.signed(), this::signed), each(tree.operators, sign -> ArithmeticOperator.of(sign.getText())));
    }

    private Term signed(SignedContext tree) {
        if (tree.signs.isEmpty()) {
            return access(tree.access());
        }
        int position = Syntax.position(tree);
        boolean negative =
                tree.signs.stream().filter(sign -> sign.getText().equals("-")).count() % 2 == 1;
        Token first = tree.access().getStart();
        if (negative
                && first.getType() == SqlLexer.NUMBER
                && tree.access().accessor().isEmpty()) {
            // Read whole, since the least int and the least long have no positive twin.
            return Literals.number("-" + first.getText(), position);
        }
        Term number = Coercions.number(access(tree.access()), "after a sign");
        return negative ? Arithmetic.negate(number, position) : number;
    }

    private Term access(AccessContext tree) {
        List<AccessorContext> accessors = tree.accessor();
        boolean constructsArray = !accessors.isEmpty()
                && accessors.get(0).brackets() != null
                && tree.primary().getStart().equals(tree.primary().getStop())
                && tree.getStart().getText().equalsIgnoreCase("ARRAY")
                && !scope.hasAttribute("ARRAY");
        Term term =
                constructsArray ? array(accessors.get(0).brackets(), Syntax.position(tree)) : primary(tree.primary());
        for (AccessorContext accessor : accessors.subList(constructsArray ? 1 : 0, accessors.size())) {
            if (accessor.word() != null) {
                term = Access.field(term, Syntax.unquote(accessor.word().getStart()), Syntax.position(accessor.word()));
            } else if (accessor.brackets().expression().size() == 1) {
                term = Access.element(term, expression(accessor.brackets().expression(0)));
            } else {
                throw Problems.expected(
                        "one position or key", Syntax.position(accessor), Values.describe(Syntax.source(accessor)));
            }
        }
        return term;
    }

    private Term primary(PrimaryContext tree) {
        if (tree.literal != null) {
            return Literals.plain(tree.literal);
        }
        if (tree.expression() != null) {
            return expression(tree.expression());
        }
        if (tree.brackets() != null) {
            return array(tree.brackets(), Syntax.position(tree));
        }
        if (tree.choice() != null) {
            return choice(tree.choice());
        }
        if (tree.arguments() != null) {
            return new CallBuilder(functions, this::expression)
                    .build(tree.getStart(), tree.arguments().argument());
        }
        if (tree.STRING() == null) {
            return scope.resolve(tree.getStart());
        }
        Term literal = Literals.typed(tree.getStart(), tree.STRING().getSymbol());
        if (tree.unit != null) {
            throw Problems.expected("an operator", Syntax.position(tree.unit), Values.describe(tree.unit.getText()));
        }
        return literal;
    }

    private Term array(BracketsContext tree, int position) {
        return Constructors.array(each(tree.expression(), this::expression), position);
    }

    private Term choice(ChoiceContext tree) {
        int position = Syntax.position(tree);
        Term subject = tree.subject == null ? null : expression(tree.subject);
        List<Term> tests = each(tree.branch(), branch -> expression(branch.expression(0)));
        List<Term> results = each(tree.branch(), branch -> expression(branch.expression(1)));
        results.add(tree.otherwise == null ? Term.untypedNull(position) : expression(tree.otherwise));
        return subject == null
                ? Logic.firstTrue(tests, results, position)
                : Logic.firstEqual(subject, tests, results, position);
    }

    /** A loop, since a stream here would put ten more frames on the stack for each rule at each level of nesting. */
    private static <T, R> List<R> each(List<T> trees, Function<T, R> builder) {
        List<R> built = new ArrayList<>(trees.size());
        for (T tree : trees) {
            built.add(builder.apply(tree));
        }
        return built;
    }
}
