package dev.stagecraft.internal.cli.reference;

import dev.stagecraft.api.Default;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.core.pipeline.PipelineReader;
import dev.stagecraft.internal.core.plugins.OptionDeclaration;
import dev.stagecraft.internal.core.yaml.Node;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Declares the keys of the pipeline file itself, from the records that they are bound to. */
final class RecordKeys {
    /** The type of a value that is kept as YAML, and read later. */
    static final String ANY = "any";

    private static final Map<Class<?>, String> SCALARS = Map.of(
            Boolean.class,
            "boolean",
            Integer.class,
            "int",
            Long.class,
            "long",
            Double.class,
            "double",
            Node.class,
            ANY);

    private RecordKeys() {}

    /** The keys of one of the records that are private to {@link PipelineReader}. */
    static List<OptionDeclaration> ofReader(String record) {
        return of(Stream.of(PipelineReader.class.getDeclaredClasses())
                .filter(type -> type.getSimpleName().equals(record))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("PipelineReader has no record " + record)));
    }

    static List<OptionDeclaration> of(Class<?> record) {
        return Stream.of(record.getRecordComponents()).map(RecordKeys::keyOf).toList();
    }

    private static OptionDeclaration keyOf(RecordComponent component) {
        Default fallback = component.getAnnotation(Default.class);
        Class<?> innermost = innermostOf(component.getGenericType());
        return new OptionDeclaration(
                component.getName(),
                spell(component.getGenericType()),
                fallback == null && !component.getAnnotatedType().isAnnotationPresent(Nullable.class),
                fallback == null ? null : fallback.value(),
                "",
                innermost.isEnum()
                        ? Stream.of(innermost.getEnumConstants())
                                .map(constant -> OptionScalars.choiceOf(((Enum<?>) constant).name()))
                                .toList()
                        : List.of(),
                innermost.isRecord() ? of(innermost) : List.of());
    }

    private static String spell(Type type) {
        if (type instanceof ParameterizedType generic) {
            return (generic.getRawType().equals(List.class) ? "list<" : "map<") + spell(elementOf(generic)) + ">";
        }
        Class<?> plain = MethodType.methodType((Class<?>) type).wrap().returnType();
        return plain.isEnum() ? "enum" : plain.isRecord() ? "record" : SCALARS.getOrDefault(plain, "string");
    }

    private static Class<?> innermostOf(Type type) {
        return type instanceof ParameterizedType generic ? innermostOf(elementOf(generic)) : (Class<?>) type;
    }

    private static Type elementOf(ParameterizedType generic) {
        Type[] arguments = generic.getActualTypeArguments();
        return arguments[arguments.length - 1];
    }
}
