package dev.stagecraft.internal.processor;

import dev.stagecraft.api.AggregateCall;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Default;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.api.Secret;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Checks options records and lists their options. A record that several stages share is read once. */
final class OptionsReader {
    private static final Map<String, OptionType> SCALARS = scalars();

    private final Compilation compilation;
    private final Documentation documentation;
    private final Map<TypeElement, List<Option>> finished = new HashMap<>();
    private final Set<TypeElement> open = new HashSet<>();

    OptionsReader(Compilation compilation, Documentation documentation) {
        this.compilation = compilation;
        this.documentation = documentation;
    }

    /** Reads a record. The faults of one without source are reported at {@code user}. */
    List<Option> read(TypeElement record, AnnotationUse user) {
        List<Option> known = finished.get(record);
        if (known != null) {
            return known;
        }
        if (!record.getModifiers().contains(Modifier.PUBLIC)) {
            error(record, record, user, "the options record " + record.getSimpleName() + " must be public");
        }
        open.add(record);
        Set<String> nullable = NullableComponents.of(record, compilation);
        List<Option> options = new ArrayList<>();
        for (RecordComponentElement component : record.getRecordComponents()) {
            readOption(record, component, nullable, user).ifPresent(options::add);
        }
        open.remove(record);
        finished.put(record, options);
        return options;
    }

    private Optional<Option> readOption(
            TypeElement record, RecordComponentElement component, Set<String> nullable, AnnotationUse user) {
        String name = component.getSimpleName().toString();
        Element field = fieldOf(record, component);
        Optional<AnnotationUse> preset = AnnotationUse.on(component, Default.class);
        if (!JavaTypes.isResolved(field.asType())
                || !preset.map(AnnotationUse::isResolved).orElse(true)) {
            compilation.unresolved();
            return Optional.empty();
        }
        try {
            OptionType type = typeOf(field.asType(), user);
            String defaultText = preset.map(use -> use.text("value")).orElse(null);
            if (defaultText != null) {
                DefaultCheck.check(type, defaultText);
            }
            return Optional.of(new Option(
                    name,
                    type,
                    defaultText == null && !nullable.contains(name),
                    defaultText,
                    documentation.ofOption(record, field),
                    compilation.binaryName(record)));
        } catch (ConfigurationException e) {
            error(record, field, user, "option \"" + name + "\": " + e.getMessage());
            return Optional.empty();
        }
    }

    private OptionType typeOf(TypeMirror type, AnnotationUse user) {
        return Optional.ofNullable(SCALARS.get(JavaTypes.name(type)))
                .or(() -> JavaTypes.listElement(type).map(element -> new OptionType.ListOf(typeOf(element, user))))
                .or(() -> JavaTypes.mapValue(type).map(value -> new OptionType.MapOf(typeOf(value, user))))
                .or(() -> JavaTypes.declaration(type).flatMap(declaration -> enumOrRecord(declaration, user)))
                .orElseThrow(() -> new ConfigurationException(type
                        + " is not a type for options; use boolean, int, long, double, BigDecimal, String, Duration,"
                        + " URI, Expression, AggregateCall, EventSpec, DataType, FormatChoice, Secret, an enum, a record, or a List<T> or"
                        + " Map<String, T> of these"));
    }

    private Optional<OptionType> enumOrRecord(TypeElement type, AnnotationUse user) {
        if (type.getKind() == ElementKind.ENUM) {
            return Optional.of(new OptionType.Choice(type.getEnclosedElements().stream()
                    .filter(member -> member.getKind() == ElementKind.ENUM_CONSTANT)
                    .map(constant ->
                            OptionScalars.choiceOf(constant.getSimpleName().toString()))
                    .toList()));
        }
        if (open.contains(type)) {
            throw new ConfigurationException("the options record " + type.getSimpleName() + " cannot hold itself");
        }
        return type.getKind() == ElementKind.RECORD
                ? Optional.of(new OptionType.Group(read(type, user)))
                : Optional.empty();
    }

    /** JDK 17 knows the source line of a component's field, but not of the component. */
    private static Element fieldOf(TypeElement record, RecordComponentElement component) {
        return ElementFilter.fieldsIn(record.getEnclosedElements()).stream()
                .filter(field -> field.getSimpleName().equals(component.getSimpleName()))
                .map(Element.class::cast)
                .findFirst()
                .orElse(component);
    }

    private void error(TypeElement record, Element place, AnnotationUse user, String message) {
        if (compilation.hasSource(record)) {
            compilation.error(place, message);
        } else {
            compilation.error(user, "options", "in " + record.getQualifiedName() + ", " + message);
        }
    }

    private static Map<String, OptionType> scalars() {
        return Stream.of(
                        scalar("boolean", OptionScalars::toBoolean, boolean.class, Boolean.class),
                        scalar("int", OptionScalars::toInt, int.class, Integer.class),
                        scalar("long", OptionScalars::toLong, long.class, Long.class),
                        scalar("double", OptionScalars::toDouble, double.class, Double.class),
                        scalar("decimal", OptionScalars::toDecimal, BigDecimal.class),
                        scalar("string", anyText -> {}, String.class),
                        scalar("duration", OptionScalars::toDuration, Duration.class),
                        scalar("uri", OptionScalars::toUri, URI.class),
                        // Only the planner knows the input that an expression must fit.
                        scalar("expression", anyText -> {}, Expression.class),
                        scalar("aggregate call", anyText -> {}, AggregateCall.class),
                        scalar("spec", EventSpec::parse, EventSpec.class),
                        scalar("type", DataType::parse, DataType.class),
                        // Only the planner knows the plugins.
                        scalar("format", anyText -> {}, FormatChoice.class),
                        scalar("secret", anyText -> {}, Secret.class))
                .flatMap(List::stream)
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private static List<Map.Entry<String, OptionType>> scalar(
            String spelling, Consumer<String> parser, Class<?>... classes) {
        OptionType type = new OptionType.Scalar(spelling, parser);
        return Arrays.stream(classes)
                .map(each -> Map.entry(each.getName(), type))
                .toList();
    }
}
