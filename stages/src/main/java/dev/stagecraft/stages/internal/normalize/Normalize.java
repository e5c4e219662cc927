package dev.stagecraft.stages.internal.normalize;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Default;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventBuilder;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.Header;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.ValueState;
import dev.stagecraft.stages.internal.Checks;
import dev.stagecraft.stages.internal.OwnerDelete;
import java.net.URI;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Each table is an output, which a later step reads with {@code from: step.table}. A row's key is a struct of its key
 * columns, so {@code write-jdbc} needs only the table's name. The main output passes the documents on as they came.
 *
 * <p>Without annotations, a nested object is flattened into its owner ({@code basic_firstName}), and an array or a map
 * is a child table. A child row starts with its owner's key ({@code person_dsid}). Then comes {@code key} for a map's
 * entry, and {@code position}, from 0, unless one of its own fields is a key. An entry that is not an object has the
 * column {@code value}. A field of the type {@code json} stays one column.
 *
 * <p>A document replaces the one before it, and the children that are gone are deleted. A delete removes the document
 * with all its children. What a change did not capture stays as it is.
 */
@Stage(
        name = "normalize",
        description = "Splits nested documents into the rows of tables, by annotations on their paths.",
        options = Normalize.Options.class,
        seesDeletes = true)
public final class Normalize implements EventProcessor {
    /**
     * @param root the path of the struct that is the document; by default it is the whole event
     * @param table the name of the document's table; by default the last part of {@code root}
     * @param annotations what to make of the fields. At least one of the document's must have {@code isKey}.
     * @param encryption a properties file with an entry for each {@code encryptionName}. {@code NAME.type=aes-gcm} takes
     *     {@code NAME.key} in base64, and values that are the base64 of a 12-byte nonce, the text and the tag. {@code
     *     NAME.type=function} calls the plugin's function {@code NAME.function} with the value, and then {@code NAME.key}
     *     if there is one.
     * @param keyInMessage says that each message's key is its document's key, as an object of the key columns if there
     *     are several. That saves a shuffle, and lets a tombstone delete its document. A document with another key is bad.
     * @param removal how children are deleted. {@code by-owner} is for {@code write-jdbc}: before a document's rows comes
     *     one delete for all that it had in the table, so it needs no state and repairs whatever the table held. {@code
     *     by-row} is for topics: the keys are kept in state, and each row that is gone gets its own delete.
     */
    public record Options(
            @Nullable String root,
            @Nullable String table,
            List<Annotation> annotations,
            @Nullable URI encryption,
            @Default("false") boolean keyInMessage,
            @Default("by-owner") Removal removal) {
        public Options {
            Checks.require(
                    root != null || table != null, "give \"root\", or \"table\" where the whole event is the document");
        }
    }

    /** How the children that are gone are deleted. */
    public enum Removal {
        BY_OWNER,
        BY_ROW
    }

    private final Map<Table, ValueState<List<Struct>>> knownKeys = new HashMap<>();
    private final Map<Table, List<Table>> descendants = new HashMap<>();
    private ProcessorContext context;
    private Table document;
    private @Nullable Converter messageKey;

    @Override
    public void plan(PlanContext plan) {
        plan.keepsTime();
        Options options = plan.options(Options.class);
        TablePlanner planner = new TablePlanner(plan, plan::problem);
        Table root = planner.plan();
        if (root == null) {
            return;
        }
        planner.tables().forEach(table -> plan.output(table.name, table.spec, DataType.struct(table.keySpec)));
        plan.givesDeletes();
        plan.partitionBy(
                options.keyInMessage()
                        ? List.of(plan.compile("_key"))
                        : root.keyColumns().stream()
                                .map(key -> plan.compile(key.route().expression()))
                                .toList());
        if (options.keyInMessage()
                && root.keySpec.getNoAttrs() > 0
                && !plan.canConvert(plan.inputKeyType(), keyTypeOf(root))) {
            plan.problem(
                    "keyInMessage",
                    "the document's key is " + keyTypeOf(root) + ", but the message's is " + plan.inputKeyType());
        }
        if (options.removal() == Removal.BY_ROW) {
            planner.tables().stream()
                    .filter(root.descendants()::contains)
                    .forEach(table -> plan.valueState(table.name, DataType.array(DataType.struct(table.keySpec))));
        }
    }

    private static DataType keyTypeOf(Table table) {
        return table.keySpec.getNoAttrs() == 1 ? table.keySpec.getAttr(0).getType() : DataType.struct(table.keySpec);
    }

    @Override
    @SuppressWarnings("unchecked") // A class literal cannot name the elements of a list.
    public void init(ProcessorContext context, Map<String, String> config) {
        Options options = context.options(Options.class);
        this.context = context;
        this.document = requireNonNull(new TablePlanner(context, (option, message) -> {
                    throw new ConfigurationException(message);
                })
                .plan());
        this.messageKey = options.keyInMessage() ? context.converter(keyTypeOf(document)) : null;
        if (options.removal() == Removal.BY_ROW) {
            for (Table table : document.descendants()) {
                knownKeys.put(table, context.valueState(table.name, (Class<List<Struct>>) (Class<?>) List.class));
            }
        }
    }

    @Override
    public Event processEvent(Event event) {
        List<Header> headers = OwnerDelete.withoutMark(event.getHeaders());
        if (event.isDelete()) {
            Struct key = keyOfDeleted(event);
            document.descendants().forEach(table -> removeGone(table, key, List.of(), headers));
            delete(document, key, headers);
        } else {
            Family family = new Family(document, event);
            if (messageKey != null && !family.key().equals(keyInMessage(messageKey, event))) {
                throw new BadValueException("the document's key is " + family.key() + ", but the message's is "
                        + event.getKey() + "; without keyInMessage they may differ");
            }
            replace(family, headers);
        }
        return event;
    }

    private Struct keyOfDeleted(Event event) {
        return messageKey != null
                ? keyInMessage(messageKey, event)
                : Struct.of(
                        document.keySpec,
                        document.keyColumns().stream()
                                .map(key -> key.valueIn(event))
                                .toArray());
    }

    private Struct keyInMessage(Converter converter, Event event) {
        try {
            Object value = converter.convert(event.getKey());
            Struct key = value instanceof Struct parts ? parts : Struct.of(document.keySpec, new Object[] {value});
            if (Family.partsOf(key).contains(null)) {
                throw new BadValueException("expected all of " + document.keySpec);
            }
            return key;
        } catch (BadValueException e) {
            throw e.inField("_key");
        }
    }

    private void replace(Family family, List<Header> headers) {
        family.parents().forEach(parent -> replace(parent, headers));
        write(family.head(), family.rowsOf(family.head()), headers);
        for (Table table : descendants.computeIfAbsent(family.head(), Table::descendants)) {
            if (!family.isUnknown(table)) {
                removeGone(table, family.key(), family.rowsOf(table), headers);
                write(table, family.rowsOf(table), headers);
            }
        }
    }

    private void removeGone(Table table, Struct ownerKey, List<Family.Row> rows, List<Header> headers) {
        ValueState<List<Struct>> state = knownKeys.get(table);
        if (state != null) {
            List<Struct> before = requireNonNullElse(state.get(), List.of());
            List<Struct> now = rows.stream().map(Family.Row::key).toList();
            Set<Struct> staying = new HashSet<>(now);
            before.stream().filter(key -> !staying.contains(key)).forEach(key -> delete(table, key, headers));
            if (!now.equals(before)) {
                if (now.isEmpty()) {
                    state.clear();
                } else {
                    state.set(now);
                }
            }
        } else if (table.keySpec.getNoAttrs() > ownerKey.getSpec().getNoAttrs()) {
            delete(table, ownerKey, OwnerDelete.withMark(headers));
        } else if (rows.isEmpty()) {
            delete(table, ownerKey, headers);
        }
    }

    private void write(Table table, List<Family.Row> rows, List<Header> headers) {
        for (Family.Row row : rows) {
            EventBuilder builder = context.newEvent(table.name).key(row.key()).headers(headers);
            for (int i = 0; i < row.values().size(); i++) {
                builder.set(i, row.values().get(i));
            }
            row.absent().forEach(builder::setAbsent);
            context.emit(table.name, builder.build());
        }
    }

    /** @param key the table's key, or its start */
    private void delete(Table table, Struct key, List<Header> headers) {
        EventBuilder builder = context.newEvent(table.name).delete(true).headers(headers);
        table.spec.getAttrs().forEach(column -> builder.setAbsent(column.getName()));
        @Nullable Object[] parts = new Object[table.keySpec.getNoAttrs()];
        for (int i = 0; i < key.getSpec().getNoAttrs(); i++) {
            parts[i] = key.get(i);
            builder.set(table.keyPosition(i), parts[i]);
        }
        context.emit(table.name, builder.key(Struct.of(table.keySpec, parts)).build());
    }
}
