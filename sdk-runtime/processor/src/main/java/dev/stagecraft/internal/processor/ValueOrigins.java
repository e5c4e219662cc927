package dev.stagecraft.internal.processor;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventBuilder;
import dev.stagecraft.api.ProcessorContext;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/**
 * Tells which expressions are certain to be what the host gave one stage: its input event, its context, or a builder
 * for its main output. A variable is certain when everything that is ever put in it is, in whatever order the code runs.
 */
final class ValueOrigins {
    private enum Origin {
        HOST,
        UNKNOWN
    }

    private final Trees trees;
    private final TypeElement stage;
    private final Map<Element, List<TreePath>> values = new HashMap<>();
    private final Set<Element> declaredHere = new HashSet<>();
    private final Set<Element> filledUnseen = new HashSet<>();

    /** Looks at the whole top-level class, since all of it can reach the stage's private members. */
    ValueOrigins(Trees trees, TypeElement stage, TreePath topLevel) {
        this.trees = trees;
        this.stage = stage;
        new ValueCollector().scan(topLevel, null);
    }

    /** Whether the call is made on the input event, the context or a builder for the main output. */
    boolean isCalledOnHostValue(TreePath call) {
        Set<Origin> origins = EnumSet.noneOf(Origin.class);
        traceReceiver(call, origins, new HashSet<>());
        return origins.equals(Set.of(Origin.HOST));
    }

    private void traceReceiver(TreePath call, Set<Origin> origins, Set<Element> seen) {
        if (((MethodInvocationTree) call.getLeaf()).getMethodSelect() instanceof MemberSelectTree select) {
            trace(new TreePath(new TreePath(call, select), select.getExpression()), origins, seen);
        } else {
            origins.add(Origin.UNKNOWN);
        }
    }

    private void trace(TreePath expression, Set<Origin> origins, Set<Element> seen) {
        Tree tree = expression.getLeaf();
        if (tree instanceof ParenthesizedTree parentheses) {
            trace(new TreePath(expression, parentheses.getExpression()), origins, seen);
        } else if (tree instanceof MethodInvocationTree && hasSpecOfReceiver(expression)) {
            traceReceiver(expression, origins, seen);
        } else if ((tree instanceof IdentifierTree || tree instanceof MemberSelectTree)
                && trees.getElement(expression) instanceof VariableElement variable) {
            traceVariable(variable, origins, seen);
        } else if (tree.getKind() != Tree.Kind.NULL_LITERAL) {
            origins.add(Origin.UNKNOWN);
        }
    }

    private void traceVariable(VariableElement variable, Set<Origin> origins, Set<Element> seen) {
        if (!seen.add(variable)) {
            return;
        }
        if (isGivenByHost(variable)) {
            origins.add(Origin.HOST);
        } else if (!allValuesAreSeen(variable)) {
            origins.add(Origin.UNKNOWN);
        }
        values.getOrDefault(variable, List.of()).forEach(value -> trace(value, origins, seen));
    }

    private boolean hasSpecOfReceiver(TreePath call) {
        if (!(trees.getElement(call) instanceof ExecutableElement method)) {
            return false;
        }
        // The row as it was has the spec of the event that it comes with.
        if (JavaTypes.isDeclaredBy(method, Event.class)) {
            return JavaTypes.isMethod(method, "getBefore");
        }
        return JavaTypes.isDeclaredBy(method, ProcessorContext.class)
                ? JavaTypes.isMethod(method, "newEvent")
                : JavaTypes.isDeclaredBy(method, EventBuilder.class)
                        && JavaTypes.name(method.getReturnType()).equals(EventBuilder.class.getName());
    }

    private boolean isGivenByHost(VariableElement variable) {
        return variable.getEnclosingElement() instanceof ExecutableElement method
                && stage.equals(method.getEnclosingElement())
                && method.getParameters().indexOf(variable) == 0
                && (JavaTypes.isMethod(method, "processEvent", Event.class)
                        || JavaTypes.isMethod(method, "init", ProcessorContext.class, Map.class));
    }

    private boolean allValuesAreSeen(VariableElement variable) {
        if (!declaredHere.contains(variable) || filledUnseen.contains(variable)) {
            return false;
        }
        Element owner = requireNonNull(variable.getEnclosingElement());
        return switch (variable.getKind()) {
            case LOCAL_VARIABLE -> true;
            // A record's constructor fills its fields without an assignment. A stage has only one context.
            case FIELD ->
                owner.getKind() != ElementKind.RECORD
                        && (variable.getModifiers().contains(Modifier.PRIVATE)
                                || JavaTypes.name(variable.asType()).equals(ProcessorContext.class.getName()));
            // A lambda's parameter also has the method around it as its owner.
            case PARAMETER ->
                owner instanceof ExecutableElement method
                        && method.getKind() == ElementKind.METHOD
                        && method.getModifiers().contains(Modifier.PRIVATE)
                        && method.getParameters().contains(variable);
            default -> false;
        };
    }

    /** Notes every value that is put in a variable: initialisers, assignments and arguments. */
    private final class ValueCollector extends TreePathScanner<@Nullable Void, @Nullable Void> {
        @Override
        public @Nullable Void visitVariable(VariableTree declaration, @Nullable Void unused) {
            Element variable = trees.getElement(getCurrentPath());
            declaredHere.add(variable);
            if (getCurrentPath().getParentPath().getLeaf() instanceof EnhancedForLoopTree) {
                filledUnseen.add(variable);
            } else if (declaration.getInitializer() != null) {
                note(variable, declaration.getInitializer());
            }
            return super.visitVariable(declaration, null);
        }

        @Override
        public @Nullable Void visitAssignment(AssignmentTree assignment, @Nullable Void unused) {
            ExpressionTree target = assignment.getVariable();
            while (target instanceof ParenthesizedTree parentheses) {
                target = parentheses.getExpression();
            }
            note(trees.getElement(new TreePath(getCurrentPath(), target)), assignment.getExpression());
            return super.visitAssignment(assignment, null);
        }

        @Override
        public @Nullable Void visitMethodInvocation(MethodInvocationTree call, @Nullable Void unused) {
            if (trees.getElement(getCurrentPath()) instanceof ExecutableElement method) {
                for (int i = 0;
                        i
                                < Math.min(
                                        method.getParameters().size(),
                                        call.getArguments().size());
                        i++) {
                    note(method.getParameters().get(i), call.getArguments().get(i));
                }
            }
            return super.visitMethodInvocation(call, null);
        }

        @Override
        public @Nullable Void visitMemberReference(MemberReferenceTree reference, @Nullable Void unused) {
            if (trees.getElement(getCurrentPath()) instanceof ExecutableElement method) {
                method.getParameters().forEach(parameter -> note(parameter, reference));
            }
            return super.visitMemberReference(reference, null);
        }

        private void note(@Nullable Element variable, ExpressionTree value) {
            if (variable != null) {
                values.computeIfAbsent(variable, key -> new ArrayList<>()).add(new TreePath(getCurrentPath(), value));
            }
        }
    }
}
