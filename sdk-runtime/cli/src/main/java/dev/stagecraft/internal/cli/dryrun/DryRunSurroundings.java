package dev.stagecraft.internal.cli.dryrun;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.Format;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.internal.cli.display.MessageText;
import dev.stagecraft.internal.cli.display.Printable;
import dev.stagecraft.internal.core.codecs.PluginFormat;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.storage.Storage;
import dev.stagecraft.internal.core.surroundings.Cluster;
import dev.stagecraft.internal.core.surroundings.DatabaseConnection;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.core.surroundings.Preview;
import dev.stagecraft.internal.core.surroundings.Surroundings;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.Json;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The real servers and files, of which nothing is changed. What would be written is printed, as JSON Lines. */
public final class DryRunSurroundings implements Surroundings, Preview {
    private final Surroundings real;
    private final Map<Cluster, Cluster> clusters = new ConcurrentHashMap<>();
    private final Map<List<Object>, MessageText> texts = new HashMap<>();
    private final Converter toJson = Converters.to(DataType.JSON);
    private @Nullable Plan plan;

    public DryRunSurroundings(Surroundings real) {
        this.real = real;
    }

    /** The formats of the plan's plugins are needed to print what they have encoded. */
    void printFor(Plan planned) {
        plan = planned;
    }

    @Override
    public Storage storage() {
        return new UntouchedStorage(real.storage());
    }

    @Override
    public Cluster cluster(KafkaConnection connection) {
        return clusters.computeIfAbsent(
                real.cluster(connection),
                cluster ->
                        new UntouchedCluster(cluster, (untouched, message) -> print(connection, untouched, message)));
    }

    @Override
    public DataSource database(DatabaseConnection connection) {
        return real.database(connection);
    }

    @Override
    public Set<String> kafkaSettingNames() {
        return real.kafkaSettingNames();
    }

    @Override
    public Map<String, String> completeKafkaSettings(Map<String, String> written) {
        return real.completeKafkaSettings(written);
    }

    @Override
    public Optional<Preview> preview() {
        return Optional.of(this);
    }

    @Override
    public void show(String step, Set<String> destinations, Event event) {
        Map<String, @Nullable Object> line = new LinkedHashMap<>();
        line.put("step", step);
        if (!destinations.isEmpty()) {
            line.put("to", String.join(", ", new TreeSet<>(destinations)));
        }
        line.put(event.isDelete() ? "delete" : "row", toJson.convert(event));
        System.out.println(Printable.of(Json.write(line)));
    }

    private synchronized void print(KafkaConnection connection, Cluster cluster, Message message) {
        Plan planned = requireNonNull(plan);
        MessageText text = texts.computeIfAbsent(
                List.of(cluster, message.topic()),
                unused -> new MessageText(
                        cluster,
                        connection,
                        format -> planned.services().pluginFormat(format, PluginFormat.PLAIN),
                        binaryFormatOf(planned, message.topic(), "key"),
                        binaryFormatOf(planned, message.topic(), "value")));
        System.out.println(text.lineOf(Map.of("topic", message.topic()), message));
    }

    /** Null where a message shows its format by itself. */
    private static @Nullable FormatChoice binaryFormatOf(Plan plan, String topic, String role) {
        List<FormatChoice> formats = plan.writtenTopics()
                .filter(written -> written.name().equals(topic))
                .flatMap(written -> Stream.ofNullable(written.planned()))
                .flatMap(written -> written.formatOf(role).stream())
                .distinct()
                .toList();
        return formats.equals(List.of(Format.INT)) || formats.equals(List.of(Format.LONG)) ? formats.get(0) : null;
    }
}
