package dev.stagecraft.internal.processor;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventBuilder;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.internal.checks.ValueCheck;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.names.Names;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.VariableElement;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/** Holds the attribute names, getters and constant values in a stage's code against its specs. */
final class AttributeCheck extends TreePathScanner<@Nullable Void, @Nullable Void> {
    private final Trees trees;
    private final ValueOrigins origins;
    private final EventSpec input;
    private final EventSpec output;

    AttributeCheck(Trees trees, ValueOrigins origins, EventSpec input, EventSpec output) {
        this.trees = trees;
        this.origins = origins;
        this.input = input;
        this.output = output;
    }

    @Override
    public @Nullable Void visitMethodInvocation(MethodInvocationTree call, @Nullable Void unused) {
        // The receiver comes first, so that the errors of a chain of calls are in the order of their lines.
        super.visitMethodInvocation(call, null);
        if (trees.getElement(getCurrentPath()) instanceof ExecutableElement method
                && !call.getArguments().isEmpty()
                && constant(call.getArguments().get(0)) instanceof String name) {
            String methodName = method.getSimpleName().toString();
            boolean reads = (JavaTypes.isDeclaredBy(method, Struct.class)
                            || JavaTypes.isDeclaredBy(method, Event.class))
                    && (Set.of("get", "getAttr", "isAbsent").contains(methodName) || TypedGetters.isOne(methodName));
            boolean writes = JavaTypes.isDeclaredBy(method, EventBuilder.class)
                    && Set.of("set", "setAbsent").contains(methodName);
            if (reads && origins.isCalledOnHostValue(getCurrentPath())) {
                find(name, input, "inputSpec", call)
                        .flatMap(attr -> TypedGetters.mismatch(methodName, attr))
                        .ifPresent(problem -> error(call.getArguments().get(0), problem));
            } else if (writes && origins.isCalledOnHostValue(getCurrentPath())) {
                find(name, output, "outputSpec", call)
                        .filter(attr -> call.getArguments().size() == 2)
                        .ifPresent(attr -> checkValue(attr, call.getArguments().get(1)));
            }
        }
        return null;
    }

    private Optional<AttrSpec> find(String name, EventSpec spec, String specName, MethodInvocationTree call) {
        if (spec.indexOf(name) >= 0) {
            return Optional.of(spec.getAttr(name));
        }
        if (!spec.carriesUpstream()) {
            error(
                    call.getArguments().get(0),
                    "%s (the %s is %s)"
                            .formatted(Names.unknown("attribute", name, Attributes.names(spec)), specName, spec));
        }
        return Optional.empty();
    }

    /** Null is not checked, since a delete may hold it even where the spec says {@code not null}. */
    private void checkValue(AttrSpec attr, ExpressionTree argument) {
        Object value = constant(argument);
        if (value != null) {
            try {
                ValueCheck.check(attr, value);
            } catch (BadValueException e) {
                error(argument, "cannot set \"" + attr.getName() + "\": " + e.getProblem());
            }
        }
    }

    /** The value of a literal or of a constant's name; null for anything else. */
    private @Nullable Object constant(ExpressionTree argument) {
        if (argument instanceof LiteralTree literal) {
            return literal.getValue();
        }
        if (argument instanceof UnaryTree sign && sign.getKind() == Tree.Kind.UNARY_MINUS) {
            // The parser folds the sign only into whole numbers.
            Object number = constant(sign.getExpression());
            if (number instanceof Float narrow) {
                return -narrow;
            }
            return number instanceof Double wide ? Double.valueOf(-wide) : null;
        }
        return (argument instanceof IdentifierTree || argument instanceof MemberSelectTree)
                        && trees.getElement(new TreePath(getCurrentPath(), argument))
                                instanceof VariableElement variable
                ? variable.getConstantValue()
                : null;
    }

    private void error(Tree place, String message) {
        trees.printMessage(
                Diagnostic.Kind.ERROR, message, place, getCurrentPath().getCompilationUnit());
    }
}
