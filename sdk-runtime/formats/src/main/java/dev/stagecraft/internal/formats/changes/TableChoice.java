package dev.stagecraft.internal.formats.changes;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.values.Values;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which of a feed's tables are read. It tells once of each table that may be a surprise. */
final class TableChoice {
    private static final Logger LOG = LoggerFactory.getLogger(TableChoice.class);
    private static final int MOST_NAMED = 200;

    private final @Nullable String wanted;
    private final boolean toldApart;
    private final boolean asTable;
    private final Set<String> named = ConcurrentHashMap.newKeySet();

    TableChoice(ChangeOptions options) {
        this.wanted = options.table();
        this.asTable = options.asTable();
        this.toldApart = options.metadata().values().stream().anyMatch(path -> path.endsWith("table"));
    }

    boolean needsName() {
        return wanted != null;
    }

    /** @param table its name with all that qualifies it, if the change gives one */
    boolean reads(@Nullable String table) {
        if (wanted == null) {
            if (table != null && !toldApart && isNew(table) && named.size() > 1) {
                LOG.warn(
                        "the changes of {} are read together with another table's; the option \"table\" chooses one",
                        Values.describe(table));
            }
            return true;
        }
        if (table == null) {
            throw new BadValueException("the change does not name its table, which the option \"table\" needs");
        }
        int start = table.length() - wanted.length();
        if (table.regionMatches(true, start, wanted, 0, wanted.length())
                && (start == 0 || table.charAt(start - 1) == '.')) {
            return true;
        }
        if (isNew(table)) {
            LOG.info("the changes of {} are left out, since the source reads {}", Values.describe(table), wanted);
        }
        return false;
    }

    void truncated(@Nullable String table) {
        if (asTable) {
            throw new ConfigurationException(
                    "the source's table was truncated, and a table here cannot be emptied at once;"
                            + " start again after the truncate, for a topic with stagecraft reset --to TIME; the input from there must hold every row");
        }
        LOG.warn(
                "a truncate of {} is skipped, so its rows stay downstream",
                table == null ? "a table" : Values.describe(table));
    }

    private boolean isNew(String table) {
        return !named.contains(table) && named.size() < MOST_NAMED && named.add(table);
    }
}
