package dev.stagecraft.internal.processor;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.internal.names.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.WildcardType;

/** Checks the declaration of a function, and makes its entry. */
final class FunctionReader {
    private static final Map<String, DataType> SCALARS = Map.ofEntries(
            Map.entry("boolean", DataType.BOOLEAN),
            Map.entry("java.lang.Boolean", DataType.BOOLEAN),
            Map.entry("int", DataType.INT),
            Map.entry("java.lang.Integer", DataType.INT),
            Map.entry("long", DataType.LONG),
            Map.entry("java.lang.Long", DataType.LONG),
            Map.entry("float", DataType.FLOAT),
            Map.entry("java.lang.Float", DataType.FLOAT),
            Map.entry("double", DataType.DOUBLE),
            Map.entry("java.lang.Double", DataType.DOUBLE),
            Map.entry("java.math.BigDecimal", DataType.BIG_DECIMAL),
            Map.entry("java.lang.String", DataType.STRING),
            Map.entry("byte[]", DataType.BYTES),
            Map.entry("java.time.Instant", DataType.TIMESTAMP),
            Map.entry("java.time.LocalDateTime", DataType.LOCAL_TIMESTAMP),
            Map.entry("java.time.LocalDate", DataType.DATE),
            Map.entry("java.time.LocalTime", DataType.TIME),
            Map.entry("java.lang.Object", DataType.JSON));

    /** Classes that a whole parameter or result is converted to or from. Elements of lists and maps are not. */
    private static final Map<String, DataType> CONVERTED =
            Map.of("java.math.BigInteger", DataType.BIG_DECIMAL, "java.sql.Timestamp", DataType.TIMESTAMP);

    private final Compilation compilation;
    private final Documentation documentation;

    FunctionReader(Compilation compilation, Documentation documentation) {
        this.compilation = compilation;
        this.documentation = documentation;
    }

    /** Empty where a type is wrong, since the function then has no signature. */
    Optional<IndexEntry> read(TypeElement owner, ExecutableElement method, AnnotationUse function) {
        String methodName = method.getSimpleName().toString();
        String name = function.text("name").isEmpty() ? methodName : function.text("name");
        if (!Names.quote(name).equals(name)) {
            compilation.error(
                    function,
                    "name",
                    "expected a name such as \"mask_phone\" (a letter or _, then letters, digits and _), found \"%s\""
                            .formatted(name));
        }
        if (!method.getModifiers().containsAll(Set.of(Modifier.PUBLIC, Modifier.STATIC))) {
            compilation.error(method, "the function " + methodName + " must be public and static");
        } else if (!owner.getModifiers().contains(Modifier.PUBLIC)) {
            compilation.error(method, "the function " + methodName + " must be in a public class");
        }
        return signature(method)
                .map(signature -> new IndexEntry(
                        IndexEntry.Kind.FUNCTION,
                        Map.of(
                                "name",
                                name,
                                "class",
                                compilation.binaryName(owner),
                                "method",
                                methodName,
                                "description",
                                function.text("description"),
                                "signature",
                                name + signature)))
                .map(entry -> documentation.withParameterNames(owner, entry));
    }

    private Optional<String> signature(ExecutableElement method) {
        List<String> parameters = new ArrayList<>();
        for (VariableElement parameter : method.getParameters()) {
            spell(parameter.asType(), parameter, "take")
                    .ifPresent(found -> parameters.add(parameter.getSimpleName() + " " + found));
        }
        return spell(method.getReturnType(), method, "return")
                .filter(result -> parameters.size() == method.getParameters().size())
                .map(result -> "(" + String.join(", ", parameters) + ") -> " + result);
    }

    private Optional<String> spell(TypeMirror type, Element place, String verb) {
        Optional<DataType> found =
                Optional.ofNullable(CONVERTED.get(JavaTypes.name(type))).or(() -> dataType(type));
        if (!JavaTypes.isResolved(type)) {
            compilation.unresolved();
        } else if (found.isEmpty()) {
            compilation.error(
                    place,
                    "a function cannot " + verb + " " + type + "; use boolean, int, long, float, double, their boxes,"
                            + " BigDecimal, String, byte[], Instant, LocalDateTime, LocalDate, LocalTime, Object for json,"
                            + " a List<T> or Map<String, T> of these, BigInteger or Timestamp");
        }
        return found.map(DataType::toString);
    }

    private static Optional<DataType> dataType(TypeMirror type) {
        if (type instanceof WildcardType wildcard) {
            TypeMirror bound = wildcard.getExtendsBound();
            return bound == null ? Optional.of(DataType.JSON) : dataType(bound);
        }
        return Optional.ofNullable(SCALARS.get(JavaTypes.name(type)))
                .or(() -> JavaTypes.listElement(type)
                        .flatMap(FunctionReader::dataType)
                        .map(DataType::array))
                .or(() -> JavaTypes.mapValue(type)
                        .flatMap(FunctionReader::dataType)
                        .map(DataType::map));
    }
}
