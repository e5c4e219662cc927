package dev.stagecraft.stages.internal.lookup;

import static dev.stagecraft.stages.internal.Checks.require;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Counter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DateOrder;
import dev.stagecraft.api.DecimalMark;
import dev.stagecraft.api.Default;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventBuilder;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.api.Struct;
import java.net.URI;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Each event gives one event for every row that matches it: its own attributes, then the row's columns. A null matches
 * nothing. Deletes go around the stage.
 *
 * <p>A database is asked by key, and answers are cached, misses too. With {@code preload}, and always for a file, all rows
 * are read at the start and matched in memory: a file's text to the letter, and a database's keys as it compares them. The instances of a step in one
 * process share the cache or the rows.
 *
 * <p>A topic is a table of the latest value for each key, matched by the column {@code _key}. Change data is a table of the latest row for each primary key, matched by its columns. Each copy of the pipeline
 * loads all of it before the first event, whatever the timestamps say, and then follows it.
 */
@Stage(
        name = "lookup",
        description = "Joins events to a database table, a file or a compacted topic.",
        options = Lookup.Options.class)
public final class Lookup implements EventProcessor {
    /**
     * @param table the database table, as {@code name} or {@code schema.name}. A part in double quotes keeps its letter case.
     * @param query a SELECT to read in place of a table
     * @param file a {@code .json}, {@code .jsonl} or {@code .csv} file, local or on HDFS, in place of a database
     * @param topic a compacted topic, in place of a database
     * @param format how the topic's values are written, in any format of the source {@code kafka}; by default JSON
     * @param keyFormat how its keys are written; by default text
     * @param keyType the type of its JSON or Avro keys; by default {@code json}, or what the registry says
     * @param primaryKey the columns that tell the rows of change data apart; by default what the schemas say
     * @param connection the database's or the topic's connection, where there are several
     * @param spec the columns of a file or a topic. For a database, types that replace those of the columns named.
     * @param encoding the charset of a text file, such as {@code windows-1252}; by default UTF-8
     * @param dateOrder which comes first in a file's dates such as 01/02/2024, which are refused without it
     * @param decimalMark for a file's numbers in text: comma reads 1.234,5 and point reads 1,234.5
     * @param quote what encloses a cell of CSV: {@code none}, or one character; by default the double quote
     * @param escape in CSV, the character that escapes inside quotes, or anywhere with {@code quote: none}; by default {@code none}
     * @param nullMarker in CSV, the cell without quotes that means null, such as {@code 'NULL'}, or {@code none}
     * @param match for each column to match, the expression that it must equal
     * @param join whether an event without a match is dropped, or passes once with null columns
     * @param columns the columns to add; by default all but those in {@code match}
     * @param prefix put before the name of each column that is added
     * @param orderBy the columns that order an event's rows, each with {@code desc} after it or not. Nulls come last.
     * @param preload whether a database's rows are all read at the start
     * @param refresh how long preloaded rows serve before they are read again; by default for ever
     * @param cache how answers by key are kept; not used for preloaded rows
     * @param maxRows the most rows that may be preloaded, or match one key
     * @param timeout how long a query may take
     */
    public record Options(
            @Nullable String table,
            @Nullable String query,
            @Nullable URI file,
            @Nullable String topic,
            @Nullable FormatChoice format,
            @Nullable FormatChoice keyFormat,
            @Nullable DataType keyType,
            @Nullable List<String> primaryKey,
            @Nullable String connection,
            @Nullable EventSpec spec,
            @Nullable String encoding,
            @Nullable DateOrder dateOrder,
            @Nullable DecimalMark decimalMark,
            @Nullable String quote,
            @Nullable String escape,
            @Nullable String nullMarker,
            Map<String, Expression> match,
            @Default("inner") Join join,
            @Nullable List<String> columns,
            @Nullable String prefix,
            @Default("[]") List<String> orderBy,
            @Default("false") boolean preload,
            @Nullable Duration refresh,
            @Default("{}") CacheOptions cache,
            @Default("1000000") int maxRows,
            @Default("5m") Duration timeout) {
        public Options {
            require(
                    Stream.of(table, query, file, topic)
                                    .filter(Objects::nonNull)
                                    .count()
                            == 1,
                    "give one of \"table\", \"query\", \"file\" and \"topic\"");
            require(
                    topic != null || (format == null && keyFormat == null && keyType == null && primaryKey == null),
                    "\"format\", \"keyFormat\", \"keyType\" and \"primaryKey\" need a \"topic\"");

            require(
                    topic == null || (!preload && refresh == null),
                    "a topic is always loaded and followed, so it needs no \"preload\" or \"refresh\"");
            require(file == null || spec != null, "a file needs the option \"spec\", with its columns and their types");
            require(file == null || connection == null, "a file needs no \"connection\"");
            require(
                    file != null || (encoding == null && dateOrder == null && decimalMark == null),
                    "\"encoding\", \"dateOrder\" and \"decimalMark\" need a \"file\"");
            require(
                    file != null || (quote == null && escape == null && nullMarker == null),
                    "\"quote\", \"escape\" and \"nullMarker\" need a \"file\"");
            require(!match.isEmpty(), "\"match\" needs at least one column");
            require(
                    refresh == null || preload || file != null,
                    "\"refresh\" needs preload: true; answers by key expire by cache.expireAfter");
            require(maxRows > 0, "\"maxRows\" must be at least 1");
        }

        boolean preloaded() {
            return preload || file != null;
        }
    }

    /**
     * @param maxRows the most rows kept, where a miss counts as one; 0 asks the database for every event
     * @param expireAfter how long an answer serves
     */
    public record CacheOptions(
            @Default("100000") long maxRows, @Default("1m") Duration expireAfter) {

        public CacheOptions {
            require(maxRows >= 0, "\"maxRows\" cannot be negative");
        }
    }

    /** What becomes of an event without a match. */
    public enum Join {
        INNER,
        LEFT
    }

    private ProcessorContext context;
    private Join join;
    private JoinKeys keys;
    private RowIndex index;
    private int addedColumns;
    private int firstAdded;
    private Counter unmatched;

    @Override
    public void plan(PlanContext plan) throws SQLException {
        plan.keepsTime();
        plan.handlesDryRun();
        Options options = plan.options(Options.class);
        Columns table = options.topic() != null ? TopicRows.declare(plan, options) : ReferenceTable.of(plan, options);
        JoinLayout layout = table == null ? null : JoinLayout.of(options, table, plan.inputSpec(), plan::problem);
        if (options.topic() != null) {
            plan.outputsPerEvent(PlanContext.Outputs.AT_MOST_ONE);
        }
        if (layout != null) {
            plan.output(EventSpec.upstreamAnd(layout.outputAttrs()));
            if (table instanceof ReferenceTable read) {
                read.check(layout);
            }
        }
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) throws Exception {
        Options options = context.options(Options.class);
        String topic = options.topic();
        Shared shared = topic != null
                ? Shared.ofTopic(context, options, new TopicRows(context.table(topic)))
                : context.shared(Shared.class, () -> Shared.open(context, options));
        this.context = context;
        this.join = options.join();
        this.keys = new JoinKeys(shared.layout(), context);
        this.index = shared.index();
        this.addedColumns = shared.layout().added().size();
        this.firstAdded = context.outputSpec().getNoAttrs() - addedColumns;
        this.unmatched = context.counter("unmatched");
    }

    @Override
    public @Nullable Event processEvent(Event event) throws SQLException {
        Struct key = keys.keyOf(event);
        List<Struct> rows = key == null ? List.of() : index.rowsOf(key);
        for (Struct row : rows) {
            EventBuilder joined = context.newEvent();
            for (int i = 0; i < addedColumns; i++) {
                joined.set(firstAdded + i, row.get(i));
            }
            context.emit(joined.build());
        }
        if (!rows.isEmpty()) {
            return null;
        }
        context.afterRecord(unmatched::increment);
        return join == Join.LEFT ? context.newEvent().build() : null;
    }

    private record Shared(JoinLayout layout, RowIndex index) {
        /** The host shares a topic's rows itself. */
        static Shared ofTopic(ProcessorContext context, Options options, TopicRows rows) {
            JoinLayout layout = layoutOf(context, options, rows);
            return new Shared(layout, rows.index(layout));
        }

        private static JoinLayout layoutOf(ProcessorContext context, Options options, Columns table) {
            JoinLayout layout = JoinLayout.of(options, table, context.inputSpec(), (option, message) -> {
                throw new ConfigurationException(option + ": " + message);
            });
            // With map:, the attributes before these are not those of the input.
            List<AttrSpec> planned = context.outputSpec().getAttrs();
            if (layout == null
                    || !planned.subList(
                                    Math.max(0, planned.size() - layout.added().size()), planned.size())
                            .equals(layout.outputAttrs())) {
                throw new ConfigurationException(
                        "the table's columns have changed since the run began; start it again");
            }
            return layout;
        }

        static Shared open(ProcessorContext context, Options options) throws SQLException {
            ReferenceTable table = ReferenceTable.of(context, options);
            JoinLayout layout = layoutOf(context, options, table);
            RowIndex index = table instanceof DatabaseTable database && !options.preloaded()
                    ? new CachedRows(database, layout, options.cache(), context)
                    : new PreloadedRows(table, layout, options, context);
            return new Shared(layout, index);
        }
    }
}
