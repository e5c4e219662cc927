package dev.stagecraft.internal.cli.convert;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.inference.Inference;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Gathers what some files say about their records: the samples in JSON and CSV, or else the schema of Avro files. */
public final class Samples {
    public static final String DEFAULT_NAME = "Event";

    private final Inference inference;
    private @Nullable Schema declared;
    private @Nullable String firstName;

    public Samples(Inference inference) {
        this.inference = inference;
    }

    public static void add(Input.Pass pass, Inference inference) {
        if (pass.columns().isEmpty()) {
            pass.forEachValue(inference::add);
            return;
        }
        inference.addColumns(pass.columns());
        SpoiltColumns spoilt = new SpoiltColumns();
        pass.forEachValue(row -> {
            inference.add(row);
            spoilt.add((Map<?, ?>) requireNonNull(row));
        });
        spoilt.warnings().forEach(pass::warn);
    }

    public void add(Input input) {
        try (Input.Pass pass = input.open(null)) {
            Schema schema = pass.schema().orElse(null);
            if (firstName == null) {
                firstName = input.name();
                declared = schema;
            } else if (!Objects.equals(declared, schema)) {
                throw new ConfigurationException(
                        "%s and %s do not share one Avro schema; convert the Avro files to JSON to infer one from their values"
                                .formatted(firstName, input.name()));
            }
            if (schema == null) {
                add(pass, inference);
            }
        }
    }

    /** @param name the full name of the top record, if it is inferred */
    public Schema schema(String name) {
        return declared == null ? inference.schema(name) : declared;
    }

    public EventSpec spec() {
        return declared == null ? inference.spec() : AvroSchemas.specOf(declared);
    }
}
