package dev.stagecraft.api.internal.index;

import dev.stagecraft.api.Format;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The message formats that need no plugin. */
public final class BuiltInFormats {
    /** Those of {@link Format}, and those that can only be read. */
    public static final List<String> NAMES = Stream.concat(
                    Arrays.stream(Format.values()).map(Format::getName),
                    Stream.of("json-lines", "debezium-json", "debezium-avro", "goldengate-json", "goldengate-avro"))
            .toList();

    private BuiltInFormats() {}
}
