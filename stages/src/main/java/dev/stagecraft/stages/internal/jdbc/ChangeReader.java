package dev.stagecraft.stages.internal.jdbc;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.stages.internal.OwnerDelete;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns events into changes. What is wrong with a value is found here, while its record can still be undone. */
final class ChangeReader {
    private final TargetTable table;
    private final List<KeyEquality> equalities;
    private final EventSpec spec;
    private final DataType messageKeyType;
    private final WhenAbsent whenAbsent;
    private final List<Integer> all;

    ChangeReader(StageContext context, TargetTable table, List<KeyEquality> equalities, WhenAbsent whenAbsent) {
        this.equalities = equalities;
        this.table = table;
        this.spec = context.inputSpec();
        this.messageKeyType = context.inputKeyType();
        this.whenAbsent = whenAbsent;
        this.all = IntStream.range(0, spec.getNoAttrs()).boxed().toList();
    }

    Change read(Event event) {
        List<@Nullable Object> values = Arrays.asList(new Object[all.size()]);
        List<Integer> given = event.isDelete() ? readDelete(event, values) : readRow(event, values);
        table.dialect().requireSendable(values);
        List<@Nullable Object> key = new ArrayList<>();
        for (int position : table.key()) {
            Object value = values.get(position);
            key.add(value == null ? null : equalities.get(key.size()).identityOf(value));
        }
        return new Change(event.isDelete(), values, given, key);
    }

    private List<Integer> readRow(Event event, List<@Nullable Object> values) {
        List<Integer> omitted = new ArrayList<>(0);
        for (int i : all) {
            TargetColumn column = table.columns().get(i);
            if (column.isComputed()) {
                continue;
            }
            boolean kept = event.isAbsent(i) && whenAbsent == WhenAbsent.OMIT;
            values.set(i, kept ? null : column.convert(event.get(i)));
            if (values.get(i) == null && table.key().contains(i)) {
                throw new BadValueException(
                        nameOf(i),
                        "this is part of the table's key, so it needs a value"
                                + (column.isIdentity()
                                        ? ". With one that the database generates, a row written again would be a new row."
                                        : ""));
            }
            if (event.isAbsent(i) && whenAbsent == WhenAbsent.FAIL) {
                throw new BadValueException(
                        nameOf(i),
                        "the change did not capture this column; to keep what the table has, set whenAbsent: omit");
            }
            if (kept || (values.get(i) == null && column.isIdentity())) {
                omitted.add(i);
            }
        }
        return omitted.isEmpty()
                ? all
                : all.stream().filter(i -> !omitted.contains(i)).toList();
    }

    private List<Integer> readDelete(Event event, List<@Nullable Object> values) {
        boolean byOwner = OwnerDelete.is(event) && !table.key().stream().allMatch(event::isAbsent);
        List<Integer> matched =
                byOwner ? table.key().stream().filter(i -> !event.isAbsent(i)).toList() : table.key();
        for (int i : matched) {
            Object value = event.get(i) != null ? event.get(i) : fromMessageKey(event, spec.getAttr(i));
            values.set(i, value == null ? null : table.columns().get(i).convert(value));
            if (values.get(i) == null) {
                throw new BadValueException(
                        nameOf(i),
                        OwnerDelete.is(event)
                                ? "the delete is for all of an owner's rows, so the table's key must hold the owner's"
                                : "the delete lacks this part of the table's key. The message's key stands in for it if it has the same type.");
            }
        }
        return matched;
    }

    private @Nullable Object fromMessageKey(Event event, AttrSpec part) {
        if (messageKeyType.getKind() == DataType.Kind.STRUCT) {
            int field = messageKeyType.getFields().indexOf(part.getName());
            return field >= 0 && event.getKey() instanceof Struct key ? key.get(field) : null;
        }
        return table.key().size() == 1
                        && messageKeyType.getKind() == part.getType().getKind()
                ? event.getKey()
                : null;
    }

    private String nameOf(int position) {
        return spec.getAttr(position).getName();
    }
}
