package dev.stagecraft.internal.expressions.syntax;

import dev.stagecraft.internal.expressions.terms.Limits;
import java.util.function.Predicate;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ErrorNode;
import org.antlr.v4.runtime.tree.ParseTreeListener;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Refuses text that nests too deep, before the parser's own recursion could overflow the stack. */
public final class DepthLimit implements ParseTreeListener {
    private final Predicate<ParserRuleContext> nests;
    private int depth;

    public DepthLimit(Predicate<ParserRuleContext> nests) {
        this.nests = nests;
    }

    @Override
    public void enterEveryRule(ParserRuleContext rule) {
        if (nests.test(rule)) {
            Limits.checkDepth(depth++, Syntax.position(rule));
        }
    }

    @Override
    public void exitEveryRule(ParserRuleContext rule) {
        if (nests.test(rule)) {
            depth--;
        }
    }

    @Override
    public void visitTerminal(TerminalNode node) {}

    @Override
    public void visitErrorNode(ErrorNode node) {}
}
