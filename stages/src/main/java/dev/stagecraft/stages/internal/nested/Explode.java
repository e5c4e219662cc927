package dev.stagecraft.stages.internal.nested;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.Counter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.api.Default;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventBuilder;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.stages.internal.Checks;
import dev.stagecraft.stages.internal.Expressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Each element of an array, or entry of a map, gives one event with the other attributes, the key and the headers. Text
 * is read as JSON, so a message that is one array is a source with {@code format: text} and {@code path: value}. A null
 * element is an event like any other, and one bad element fails the whole record.
 *
 * <p>Events with no element are counted as {@code empty}. Deletes go around the stage.
 */
@Stage(
        name = "explode",
        description = "Gives one event for each element of an array or a map.",
        options = Explode.Options.class)
public final class Explode implements EventProcessor {
    /**
     * @param path the array, the map, or the JSON or text that holds one
     * @param elementType the type of the elements; by default the one that they have, or else {@code json}
     * @param into the element's attribute; by default the name of the attribute that is exploded, or else {@code element}
     * @param spread whether the fields of a struct element become attributes, in place of {@code into}
     * @param position an attribute for the element's position, from 0
     * @param entryKey an attribute for the key of a map's entry; by default {@code key}. JSON and text are read as an
     *     object if it is given, and otherwise as an array.
     * @param join whether an event with no element is dropped, or passes once with a null element
     * @param keepOriginal whether an attribute that is exploded also stays as it was
     */
    public record Options(
            Expression path,
            @Nullable DataType elementType,
            @Nullable String into,
            @Default("false") boolean spread,
            @Nullable String position,
            @Nullable String entryKey,
            @Default("inner") Join join,
            @Default("false") boolean keepOriginal) {
        public Options {
            Checks.require(into == null || !spread, "give either \"into\" or \"spread\"");
        }

        private Kind kind() {
            return path.getType().getKind();
        }

        private boolean isTyped() {
            return kind() == Kind.ARRAY || kind() == Kind.MAP;
        }

        private DataType typeOfElements() {
            return requireNonNullElseGet(
                    elementType, () -> isTyped() ? path.getType().getElement() : DataType.JSON);
        }

        /** Null for an array. */
        private @Nullable String keyName() {
            return kind() == Kind.MAP && entryKey == null ? "key" : entryKey;
        }

        private DataType containerType() {
            return keyName() == null ? DataType.array(typeOfElements()) : DataType.map(typeOfElements());
        }

        private String elementName() {
            return into != null ? into : keepOriginal ? "element" : requireNonNullElse(path.asAttribute(), "element");
        }
    }

    /** What becomes of an event with no element. */
    public enum Join {
        INNER,
        LEFT
    }

    private ProcessorContext context;
    private Options options;
    private Converter toContainer;
    private Counter empty;
    private int firstAdded;

    @Override
    public void plan(PlanContext plan) {
        plan.keepsTime();
        plan.outputsPerEvent(PlanContext.Outputs.SEVERAL);
        Options given = plan.options(Options.class);
        if (!check(plan, given)) {
            return;
        }
        List<AttrSpec> attrs = new ArrayList<>(carried(plan, given));
        attrs.forEach(attr -> plan.compute(attr.getName(), Expressions.attribute(plan, attr)));
        for (AttrSpec added : added(given)) {
            if (attrs.stream().anyMatch(attr -> attr.getName().equalsIgnoreCase(added.getName()))) {
                plan.problem(
                        "",
                        "there is already an attribute \"" + added.getName()
                                + "\"; choose another name, or rename that one first with select");
                return;
            }
            attrs.add(added);
        }
        plan.output(EventSpec.of(attrs));
    }

    private static boolean check(PlanContext plan, Options given) {
        DataType type = given.path().getType();
        if (!given.isTyped() && given.kind() != Kind.STRING && given.kind() != Kind.JSON) {
            plan.problem("path", "expected an array, a map, JSON or text, but " + given.path() + " is " + type);
        } else if (given.kind() == Kind.ARRAY && given.entryKey() != null) {
            plan.problem("entryKey", given.path() + " is an array, whose elements have a position and no key");
        } else if (!plan.canConvert(type, given.containerType())) {
            plan.problem("elementType", "the elements of " + type + " cannot become " + given.typeOfElements());
        } else if (given.spread() && given.typeOfElements().getKind() != Kind.STRUCT) {
            plan.problem(
                    "spread",
                    "the elements are " + given.typeOfElements()
                            + "; declare their fields, as in elementType: \"struct<id:int, name:string>\"");
        } else {
            return true;
        }
        return false;
    }

    private static List<AttrSpec> carried(StageContext context, Options options) {
        return context.inputSpec().getAttrs().stream()
                .filter(attr -> options.keepOriginal()
                        || !attr.getName().equals(options.path().asAttribute()))
                .toList();
    }

    /** The position, the entry's key, and then the element or its fields. */
    private static List<AttrSpec> added(Options options) {
        boolean left = options.join() == Join.LEFT;
        DataType element = left ? options.typeOfElements().withNullable(true) : options.typeOfElements();
        List<AttrSpec> added = new ArrayList<>();
        Stream.ofNullable(options.position())
                .forEach(name -> added.add(AttrSpec.of(name, DataType.INT.withNullable(left))));
        Stream.ofNullable(options.keyName())
                .forEach(name -> added.add(AttrSpec.of(name, DataType.STRING.withNullable(left))));
        if (options.spread()) {
            element.getFields()
                    .getAttrs()
                    .forEach(field -> added.add(
                            field.isRest() || !element.isNullable()
                                    ? field
                                    : AttrSpec.of(
                                            field.getName(), field.getType().withNullable(true))));
        } else {
            added.add(AttrSpec.of(options.elementName(), element));
        }
        return added;
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        this.context = context;
        this.options = context.options(Options.class);
        this.toContainer = options.isTyped() && options.elementType() == null
                ? value -> value
                : context.converter(options.containerType());
        this.empty = context.counter("empty");
        this.firstAdded = carried(context, options).size();
    }

    @Override
    public @Nullable Event processEvent(Event event) {
        if (event.isDelete()) {
            EventBuilder delete = context.newEvent();
            added(options).forEach(attr -> delete.setAbsent(attr.getName()));
            return delete.build();
        }
        Object container = containerOf(event);
        int position = 0;
        if (container instanceof List<?> list) {
            for (Object element : list) {
                emit(position++, null, element);
            }
        } else if (container instanceof Map<?, ?> map) {
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                emit(position++, entry.getKey(), entry.getValue());
            }
        }
        if (position > 0) {
            return null;
        }
        context.afterRecord(empty::increment);
        return options.join() == Join.LEFT ? context.newEvent().build() : null;
    }

    private @Nullable Object containerOf(Event event) {
        Object value = Expressions.evaluateCaptured(options.path(), event);
        try {
            return toContainer.convert(value);
        } catch (BadValueException e) {
            throw e.inField(requireNonNullElse(
                    options.path().asAttribute(), options.path().toString()));
        }
    }

    private void emit(int position, @Nullable Object key, @Nullable Object element) {
        EventBuilder event = context.newEvent();
        int next = firstAdded;
        if (options.position() != null) {
            event.set(next++, position);
        }
        if (key != null) {
            event.set(next++, key);
        }
        if (!options.spread()) {
            event.set(next, element);
        } else if (element instanceof Struct fields) {
            for (int i = 0; i < fields.getSpec().getNoAttrs(); i++) {
                event.set(next + i, fields.get(i));
            }
        }
        context.emit(event.build());
    }
}
