package dev.stagecraft.internal.formats.avro;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.FieldMatcher;
import dev.stagecraft.internal.formats.values.FieldPath;
import dev.stagecraft.internal.formats.values.Mismatch;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.avro.Schema;

/** Finds, from a type and a schema alone, what no value could get past. */
final class SchemaCheck {
    private final ExtraFields extraFields;
    private final List<String> problems = new ArrayList<>();

    private SchemaCheck(ExtraFields extraFields) {
        this.extraFields = extraFields;
    }

    static List<String> problems(DataType from, Schema to, ExtraFields extraFields, FieldPath path) {
        SchemaCheck check = new SchemaCheck(extraFields);
        check.check(from, to, path);
        return List.copyOf(check.problems);
    }

    private void check(DataType from, Schema to, FieldPath path) {
        Kind source = from.getKind();
        AvroKind target = AvroKind.of(to);
        if (source == Kind.JSON || source == Kind.STRING) {
            return;
        }
        if (target == AvroKind.UNION) {
            checkUnion(from, to, path);
        } else if (target == AvroKind.RECORD && source == Kind.STRUCT) {
            checkRecord(from.getFields(), to, path);
        } else if (target == AvroKind.ARRAY && source == Kind.ARRAY) {
            check(from.getElement(), to.getElementType(), path.element());
        } else if (target == AvroKind.MAP && source == Kind.MAP) {
            check(from.getElement(), to.getValueType(), path.element());
        } else if (target == AvroKind.MAP && source == Kind.STRUCT) {
            from.getFields()
                    .getAttrs()
                    .forEach(attr -> check(attr.getType(), to.getValueType(), path.field(attr.getName())));
        } else if (target == AvroKind.RECORD && source == Kind.MAP) {
            to.getFields().stream()
                    .filter(SchemaCheck::isRequired)
                    .forEach(field -> check(from.getElement(), field.schema(), path.field(field.name())));
        } else if (!canWrite(from, to, target)) {
            reportType(from, to, path);
        }
    }

    private static boolean canWrite(DataType from, Schema to, AvroKind target) {
        return switch (target) {
            case NULL -> from.isNullable();
            case RECORD, ARRAY, MAP, UUID -> false;
            case ENUM -> from.getKind() == Kind.BOOLEAN && (to.hasEnumSymbol("true") || to.hasEnumSymbol("false"));
            case DECIMAL, BIG_DECIMAL -> Converters.canConvert(from, DataType.DOUBLE);
            case DURATION -> from.getKind() == Kind.BYTES || Converters.canConvert(from, AvroDurations.TYPE);
            default -> Converters.canConvert(from, AvroSchemas.typeOf(to));
        };
    }

    private void checkUnion(DataType from, Schema union, FieldPath path) {
        List<Schema> branches = AvroKind.presentBranches(union);
        if (branches.size() == 1) {
            check(from, branches.get(0), path);
        } else if ((branches.isEmpty() ? union.getTypes() : branches)
                .stream()
                        .noneMatch(branch ->
                                problems(from, branch, extraFields, path).isEmpty())) {
            reportType(from, union, path);
        }
    }

    private void checkRecord(EventSpec spec, Schema record, FieldPath path) {
        FieldMatcher matcher = RecordWriter.matcherOf(record);
        List<String> attributes = Attributes.names(spec);
        int[] sources;
        try {
            sources = matcher.sourcesAmong(attributes);
        } catch (BadValueException ambiguous) {
            report(path.field(ambiguous.getPath()), ambiguous.getProblem());
            return;
        }
        List<String> extras = Arrays.stream(FieldMatcher.unused(sources, attributes.size()))
                .filter(attribute -> !spec.getAttr(attribute).isRest())
                .mapToObj(attributes::get)
                .toList();
        List<String> unfed = new ArrayList<>();
        for (Schema.Field field : record.getFields()) {
            int source = sources[field.pos()];
            if (source >= 0) {
                check(spec.getAttr(source).getType(), field.schema(), path.field(field.name()));
                continue;
            }
            unfed.add(field.name());
            if (isRequired(field) && !matcher.spreads(spec)) {
                report(
                        path.field(field.name()),
                        "the schema requires this field, but no attribute has its name"
                                + UndeclaredFields.suggestion(field.name(), extras));
            }
        }
        if (extraFields == ExtraFields.FAIL) {
            for (String extra : extras) {
                report(path.field(extra), "the schema has no such field" + UndeclaredFields.suggestion(extra, unfed));
            }
        }
    }

    private static boolean isRequired(Schema.Field field) {
        return !field.schema().isNullable()
                && RecordWriter.encodedDefault(field).isEmpty();
    }

    private void reportType(DataType from, Schema to, FieldPath path) {
        report(path, "cannot write " + Mismatch.nameOf(from) + " as " + AvroKind.describe(to));
    }

    private void report(FieldPath path, String problem) {
        problems.add(path.text().isEmpty() ? problem : path.text() + ": " + problem);
    }
}
