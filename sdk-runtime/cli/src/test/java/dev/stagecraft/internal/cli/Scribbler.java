package dev.stagecraft.internal.cli;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Map;

/** Writes to a database as it goes, and knows nothing of dry runs. */
@Stage(name = "scribbler", inputSpec = "id:int", outputSpec = "*")
public final class Scribbler implements EventProcessor {
    private ProcessorContext context;

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        this.context = context;
    }

    @Override
    public Event processEvent(Event event) throws SQLException {
        try (Connection connection = context.dataSource(null).getConnection();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO seen VALUES (?)")) {
            connection.setAutoCommit(true);
            insert.setInt(1, event.getInt("id"));
            insert.execute();
        }
        return event;
    }
}
