package dev.stagecraft.stages.jdbc;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.stages.internal.lookup.Lookup;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code lookup} with a test's own database in place of the kit's. */
@Stage(name = "lookup-in-database", options = Lookup.Options.class)
public final class LookupInDatabase implements EventProcessor {
    private final Lookup stage = new Lookup();
    private final WriteToDatabase.Target target = WriteToDatabase.TARGET.get();

    @Override
    public void plan(PlanContext plan) throws SQLException {
        stage.plan(target.redirected(PlanContext.class, plan));
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) throws Exception {
        stage.init(target.redirected(ProcessorContext.class, context), config);
    }

    @Override
    public @Nullable Event processEvent(Event event) throws SQLException {
        return stage.processEvent(event);
    }
}
