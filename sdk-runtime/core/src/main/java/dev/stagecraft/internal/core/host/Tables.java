package dev.stagecraft.internal.core.host;

import dev.stagecraft.internal.core.sources.TopicTable;

/** A host's copies of the topics that steps read as tables. */
public interface Tables {
    TopicTable.Rows rowsOf(String topic);
}
