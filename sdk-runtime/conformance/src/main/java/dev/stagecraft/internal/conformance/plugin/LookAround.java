package dev.stagecraft.internal.conformance.plugin;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import java.util.List;
import java.util.Map;

/** Says what its class loader can see. */
@Stage(name = "look-around", outputSpec = "*, jackson:string, seesHost:boolean, ownContext:boolean")
public final class LookAround implements EventProcessor {
    private static final List<String> OF_HOSTS = List.of(
            "dev/stagecraft/internal/core/chain/Chain.class",
            "org/apache/avro/Schema.class",
            "org/apache/flink/types/Row.class",
            "org/apache/kafka/common/TopicPartition.class");

    private ProcessorContext context;

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        this.context = context;
    }

    @Override
    public Event processEvent(Event event) throws ReflectiveOperationException {
        ClassLoader own = requireNonNull(getClass().getClassLoader());
        Object jackson = Class.forName("com.fasterxml.jackson.core.json.PackageVersion")
                .getField("VERSION")
                .get(null);
        return context.newEvent()
                .set("jackson", String.valueOf(jackson))
                .set("seesHost", OF_HOSTS.stream().anyMatch(name -> own.getResource(name) != null))
                .set("ownContext", own.equals(Thread.currentThread().getContextClassLoader()))
                .build();
    }
}
