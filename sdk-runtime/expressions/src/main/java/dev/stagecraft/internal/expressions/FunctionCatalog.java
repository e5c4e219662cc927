package dev.stagecraft.internal.expressions;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AggregateFunction;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.StageFunction;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.expressions.functions.Binder;
import dev.stagecraft.internal.expressions.functions.Call;
import dev.stagecraft.internal.expressions.functions.FunctionTable;
import dev.stagecraft.internal.expressions.functions.PluginFunction;
import dev.stagecraft.internal.expressions.terms.Problems;
import dev.stagecraft.internal.expressions.terms.Term;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The immutable set of functions that expressions can call. Letter case in their names is ignored. */
public final class FunctionCatalog {
    private static final FunctionCatalog BUILT_IN = new FunctionCatalog(FunctionTable.builtIn(), Map.of());

    private final NavigableMap<String, Binder> binders = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private final Map<String, Supplier<AggregateFunction>> aggregates = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private FunctionCatalog(Map<String, Binder> binders, Map<String, Supplier<AggregateFunction>> aggregates) {
        this.aggregates.putAll(aggregates);
        this.binders.putAll(binders);
    }

    public static FunctionCatalog builtIn() {
        return BUILT_IN;
    }

    /**
     * This catalog and a plugin's {@link StageFunction}.
     *
     * @param overloads the methods of that name; asked for only when an expression calls it
     * @throws ConfigurationException if the name is taken
     */
    public FunctionCatalog with(String name, Supplier<List<Method>> overloads) {
        if (names().contains(name)) {
            String owner = BUILT_IN.names().contains(name) ? "a built-in function" : "another plugin function";
            throw new ConfigurationException("the function name \"" + name + "\" is taken by " + owner
                    + "; choose another with @StageFunction(name = ...)");
        }
        FunctionCatalog larger = new FunctionCatalog(binders, aggregates);
        larger.binders.put(name, new PluginFunction(overloads));
        return larger;
    }

    /** This catalog and a plugin's aggregate function, which is made only when a call names it. */
    public FunctionCatalog withAggregate(String name, Supplier<AggregateFunction> function) {
        FunctionCatalog larger = new FunctionCatalog(binders, aggregates);
        larger.aggregates.put(name, function);
        return larger;
    }

    public boolean hasAggregate(String name) {
        return aggregates.containsKey(name);
    }

    @Nullable
    AggregateFunction aggregate(String name) {
        Supplier<AggregateFunction> function = aggregates.get(name);
        return function == null ? null : function.get();
    }

    /** In alphabetical order: built-in names in upper case, and plugins' as they were given. */
    public Set<String> names() {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        names.addAll(binders.keySet());
        names.addAll(CallBuilder.SPECIAL_FORMS);
        return Collections.unmodifiableSet(names);
    }

    Term call(String name, int position, List<Term> arguments) {
        return requireNonNull(binders.get(name)).bind(new Call(binders.ceilingKey(name), position, arguments));
    }

    void requireKnown(String name, int position) {
        if (!binders.containsKey(name)) {
            throw Problems.at(position, Hints.addForName(Names.unknown("function", name, names()), name));
        }
    }
}
