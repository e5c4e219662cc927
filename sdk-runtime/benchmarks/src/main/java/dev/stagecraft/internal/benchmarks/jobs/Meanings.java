package dev.stagecraft.internal.benchmarks.jobs;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.stagecraft.internal.benchmarks.micro.GenericAvro;
import dev.stagecraft.internal.benchmarks.peers.PeerSetup;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.Schema;

/** Hashes what a message of JSON or Avro says, and not how it is spelt. */
final class Meanings {
    private static final long MIXER = 0x9E3779B97F4A7C15L;

    private final URI registry;
    private final ObjectMapper json = new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
    private final Map<Integer, GenericAvro> readers = new HashMap<>();

    Meanings(URI registry) {
        this.registry = registry;
    }

    long hashOf(byte[] value) {
        try {
            return value[0] != 0
                    ? hashOf(json.readTree(value))
                    : mixed(readers.computeIfAbsent(ByteBuffer.wrap(value).getInt(1), this::readerOf)
                            .read(value, PeerSetup.PREFIX)
                            .toString()
                            .hashCode());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Flink's arrays have no order, and it gives null for an empty one. */
    private static long hashOf(JsonNode node) {
        long hash = 0;
        for (Map.Entry<String, JsonNode> field : node.properties()) {
            hash += mixed(field.getKey().hashCode() + hashOf(field.getValue()));
        }
        if (node.isArray()) {
            for (JsonNode element : node) {
                hash += mixed(hashOf(element));
            }
        }
        return node.isContainerNode() || node.isNull()
                ? hash
                : mixed((node.isNumber() ? node.decimalValue().stripTrailingZeros() : node.asText()).hashCode());
    }

    private static long mixed(long hash) {
        long product = (hash + 1) * MIXER;
        return product ^ (product >>> 29);
    }

    private GenericAvro readerOf(int id) {
        try {
            return new GenericAvro(new Schema.Parser()
                    .parse(json.readTree(registry.resolve("/schemas/ids/" + id)
                                    .toURL()
                                    .openStream())
                            .required("schema")
                            .textValue()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
