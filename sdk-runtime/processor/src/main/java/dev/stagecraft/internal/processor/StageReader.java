package dev.stagecraft.internal.processor;

import dev.stagecraft.api.AggregateFunction;
import dev.stagecraft.api.Codec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.index.BuiltInFormats;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Checks the declaration of a stage, a source, a format or an aggregate function, and makes its entry. */
final class StageReader {
    private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_-]*");

    private static final Set<String> BUILT_IN_AGGREGATES =
            Set.of("count", "sum", "min", "max", "avg", "first", "last", "array_agg");

    private final Compilation compilation;
    private final Documentation documentation;
    private final OptionsReader options;

    StageReader(Compilation compilation, Documentation documentation) {
        this.compilation = compilation;
        this.documentation = documentation;
        this.options = new OptionsReader(compilation, documentation);
    }

    IndexEntry readStage(TypeElement type, AnnotationUse stage) {
        checkInstantiable(type, "a stage", "; its options arrive in init");
        checkImplements(type, "a @Stage", EventProcessor.class);
        checkSpec(stage, "inputSpec");
        checkSpec(stage, "outputSpec");
        Map<String, String> values = commonValues(type, stage);
        values.put("inputSpec", stage.text("inputSpec"));
        values.put("outputSpec", stage.text("outputSpec"));
        values.put("seesDeletes", String.valueOf(stage.text("seesDeletes").equals("true")));
        values.put("freeOptions", String.valueOf(describeOptions(stage, values).isEmpty()));
        return new IndexEntry(IndexEntry.Kind.STAGE, values);
    }

    IndexEntry readFormat(TypeElement type, AnnotationUse format) {
        checkInstantiable(type, "a format", "");
        checkImplements(type, "a @FormatPlugin", Codec.class);
        Map<String, String> values = commonValues(type, format);
        String name = format.text("name");
        if (!OptionScalars.choiceOf(name).equals(name) || BuiltInFormats.NAMES.contains(name)) {
            compilation.error(
                    format,
                    "name",
                    "expected a name in small letters and with - for _ that no built-in format has, found \"%s\""
                            .formatted(name));
        }
        for (Option option : describeOptions(format, values).orElse(List.of())) {
            if (option.name().equals("name")
                    || !(option.type() instanceof OptionType.Scalar || option.type() instanceof OptionType.Choice)) {
                compilation.error(
                        format,
                        "options",
                        "option \"%s\": a format's option is one value, and stands beside the key \"name\""
                                .formatted(option.name()));
            }
        }
        return new IndexEntry(IndexEntry.Kind.FORMAT, values);
    }

    /** Empty where no record is named. */
    private Optional<List<Option>> describeOptions(AnnotationUse declaration, Map<String, String> values) {
        Optional<List<Option>> found = declaration
                .type("options")
                .flatMap(JavaTypes::declaration)
                .filter(element -> element.getKind() == ElementKind.RECORD)
                .map(record -> options.read(record, declaration));
        found.ifPresent(declared -> Option.describe(declared, "", values));
        return found;
    }

    IndexEntry readSource(TypeElement type, AnnotationUse source) {
        Map<String, String> values = commonValues(type, source);
        if (type.getKind() == ElementKind.RECORD) {
            Option.describe(options.read(type, source), "", values);
        } else {
            compilation.error(type, "@Source belongs on the record of the source's options");
        }
        return new IndexEntry(IndexEntry.Kind.SOURCE, values);
    }

    IndexEntry readAggregate(TypeElement type, AnnotationUse aggregate) {
        checkInstantiable(type, "an aggregate function", "");
        checkImplements(type, "an @Aggregator", AggregateFunction.class);
        String name = aggregate.text("name").toLowerCase(Locale.ROOT);
        if (!Names.quote(name).equals(name) || BUILT_IN_AGGREGATES.contains(name)) {
            compilation.error(
                    aggregate,
                    "name",
                    "expected a name such as \"median\" that no built-in aggregate has, found \"%s\"".formatted(name));
        }
        for (String member : List.of("argument", "total", "result")) {
            try {
                if (aggregate.value(member) != null) {
                    DataType.parse(aggregate.text(member));
                }
            } catch (ConfigurationException e) {
                compilation.error(aggregate, member, member + ": " + e.getMessage());
            }
        }
        boolean removes = JavaTypes.withSupertypes(type.asType())
                .filter(any -> !JavaTypes.name(any).equals(AggregateFunction.class.getName()))
                .flatMap(any -> JavaTypes.declaration(any).stream())
                .flatMap(any -> ElementFilter.methodsIn(any.getEnclosedElements()).stream())
                .anyMatch(method -> JavaTypes.isMethod(method, "remove", Object.class, Object.class));
        if (aggregate.text("alwaysRemoves").equals("true") && !removes) {
            compilation.error(
                    aggregate,
                    "alwaysRemoves",
                    type.getSimpleName() + " declares alwaysRemoves, so it must override remove");
        }
        String result = aggregate.text(aggregate.text("result").isEmpty() ? "total" : "result");
        return new IndexEntry(
                IndexEntry.Kind.AGGREGATE,
                Map.of(
                        "name",
                        name,
                        "class",
                        compilation.binaryName(type),
                        "description",
                        aggregate.text("description"),
                        "signature",
                        "%s(%s) -> %s, an aggregate".formatted(name, aggregate.text("argument"), result)));
    }

    private Map<String, String> commonValues(TypeElement type, AnnotationUse declaration) {
        String name = declaration.text("name");
        if (declaration.value("name") == null) {
            compilation.unresolved();
        } else if (!NAME.matcher(name).matches()) {
            compilation.error(
                    declaration,
                    "name",
                    "expected a name such as \"mask-phone\" (a letter, then letters, digits, - and _), found \"%s\""
                            .formatted(name));
        }
        Map<String, String> values = new HashMap<>();
        values.put("name", name);
        values.put("class", compilation.binaryName(type));
        values.put("description", declaration.text("description"));
        values.put("doc", documentation.ofType(type));
        return values;
    }

    private void checkInstantiable(TypeElement type, String kind, String advice) {
        whyNotInstantiable(type, kind, advice)
                .ifPresent(reason ->
                        compilation.error(type, "the host cannot create " + type.getSimpleName() + ": " + reason));
    }

    private static Optional<String> whyNotInstantiable(TypeElement type, String kind, String advice) {
        Set<Modifier> modifiers = type.getModifiers();
        if (type.getKind() != ElementKind.CLASS && type.getKind() != ElementKind.RECORD) {
            return Optional.of(kind + " must be a class");
        }
        if (modifiers.contains(Modifier.ABSTRACT)) {
            return Optional.of(kind + " cannot be abstract");
        }
        if (!modifiers.contains(Modifier.PUBLIC)) {
            return Optional.of(kind + " must be public");
        }
        if (type.getNestingKind().isNested() && !modifiers.contains(Modifier.STATIC)) {
            return Optional.of(kind.replaceFirst("an? ", "a nested ") + " must be static");
        }
        boolean hasConstructor = ElementFilter.constructorsIn(type.getEnclosedElements()).stream()
                .anyMatch(constructor -> constructor.getParameters().isEmpty()
                        && constructor.getModifiers().contains(Modifier.PUBLIC));
        return hasConstructor
                ? Optional.empty()
                : Optional.of(kind + " needs a public constructor that takes nothing" + advice);
    }

    private void checkImplements(TypeElement type, String kind, Class<?> contract) {
        List<TypeMirror> supertypes = JavaTypes.withSupertypes(type.asType()).toList();
        if (!supertypes.stream().allMatch(JavaTypes::isResolved)) {
            compilation.unresolved();
        } else if (supertypes.stream().map(JavaTypes::name).noneMatch(contract.getName()::equals)) {
            compilation.error(
                    type, type.getSimpleName() + " is " + kind + ", so it must implement " + contract.getSimpleName());
        }
    }

    private void checkInput(AnnotationUse stage, EventSpec input) {
        if (input.carriesUpstream()) {
            compilation.error(
                    stage, "inputSpec", "inputSpec cannot hold *; leave it out to see every upstream attribute");
        } else if (stage.text("timestampsAsNanos").equals("true") && input.getNoAttrs() == 0) {
            compilation.error(stage, "timestampsAsNanos", "timestampsAsNanos needs an inputSpec");
        }
        // A label is the sign of a spec that was written for GGSA.
        if (stage.value("timestampsAsNanos") == null
                && !input.getName().isEmpty()
                && input.getAttrs().stream().anyMatch(attr -> attr.getType().getKind() == DataType.Kind.TIMESTAMP)) {
            compilation.note(
                    stage,
                    "getObjectValue gives a timestamp as an Instant; for GGSA's Long, add timestampsAsNanos = true to @Stage");
        }
    }

    private void checkSpec(AnnotationUse stage, String member) {
        try {
            EventSpec spec = EventSpec.parse(stage.text(member));
            if (member.equals("inputSpec")) {
                checkInput(stage, spec);
            }
        } catch (ConfigurationException e) {
            compilation.error(stage, member, member + ": " + e.getMessage());
        }
    }
}
