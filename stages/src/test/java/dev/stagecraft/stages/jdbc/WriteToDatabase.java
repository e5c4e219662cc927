package dev.stagecraft.stages.jdbc;

import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.withSettings;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.stages.internal.jdbc.WriteJdbc;
import java.util.Map;
import java.util.function.Consumer;
import javax.sql.DataSource;

/** {@code write-jdbc} with a test's own database in place of the kit's. */
@Stage(name = "write-to-database", outputSpec = "*", options = WriteJdbc.Options.class, seesDeletes = true)
public final class WriteToDatabase implements EventProcessor {
    /** @param afterFailure hears of each failed flush, which the host would try again in silence */
    record Target(DataSource database, Consumer<Exception> afterFailure) {
        <T> T redirected(Class<T> type, T context) {
            return mock(
                    type,
                    withSettings()
                            .stubOnly()
                            .defaultAnswer(call -> call.getMethod().getName().equals("dataSource")
                                    ? database
                                    : delegatesTo(context).answer(call)));
        }
    }

    static final ThreadLocal<Target> TARGET = new InheritableThreadLocal<>();

    private final WriteJdbc stage = new WriteJdbc();
    private final Target target = TARGET.get();

    @Override
    public void plan(PlanContext plan) {
        stage.plan(target.redirected(PlanContext.class, plan));
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        stage.init(target.redirected(ProcessorContext.class, context), config);
    }

    @Override
    public Event processEvent(Event event) {
        return stage.processEvent(event);
    }

    @Override
    public void flush() {
        try {
            stage.flush();
        } catch (RuntimeException e) {
            target.afterFailure().accept(e);
            throw e;
        }
    }
}
