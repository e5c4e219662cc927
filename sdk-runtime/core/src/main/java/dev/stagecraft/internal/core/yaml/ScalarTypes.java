package dev.stagecraft.internal.core.yaml;

import dev.stagecraft.api.AggregateCall;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.api.Secret;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.core.secrets.Redaction;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The Java types that a single YAML value can be bound to. */
public final class ScalarTypes {
    private final Map<Class<?>, Function<String, ?>> readers = new HashMap<>();

    /** @param base what relative URIs are resolved against */
    public ScalarTypes(URI base) {
        readers.put(String.class, text -> text);
        readers.put(Boolean.class, OptionScalars::toBoolean);
        readers.put(Integer.class, OptionScalars::toInt);
        readers.put(Long.class, OptionScalars::toLong);
        readers.put(Double.class, OptionScalars::toDouble);
        readers.put(BigDecimal.class, OptionScalars::toDecimal);
        readers.put(Duration.class, OptionScalars::toDuration);
        readers.put(URI.class, text -> base.resolve(OptionScalars.toUri(text)));
        readers.put(EventSpec.class, EventSpec::parse);
        readers.put(DataType.class, DataType::parse);
        readers.put(FormatChoice.class, FormatChoice::of);
        readers.put(Secret.class, text -> {
            // Messages name a database by its URL, so only the credentials in one are secret.
            if (!text.startsWith("jdbc:")) {
                Redaction.remember(text);
            }
            return Secret.of(text);
        });
    }

    public ScalarTypes withExpressions(Function<String, Expression> compiler) {
        readers.put(Expression.class, compiler);
        return this;
    }

    public ScalarTypes withAggregateCalls(Function<String, AggregateCall> compiler) {
        readers.put(AggregateCall.class, compiler);
        return this;
    }

    public Object read(Class<?> type, String text) {
        if (type.isEnum()) {
            Object[] constants = type.getEnumConstants();
            List<String> names = Arrays.stream(constants)
                    .map(constant -> ((Enum<?>) constant).name())
                    .toList();
            return constants[OptionScalars.toChoice(text, names)];
        }
        Function<String, ?> reader =
                readers.get(MethodType.methodType(type).wrap().returnType());
        if (reader == null) {
            throw new ConfigurationException(type.getName() + " cannot be the type of an option");
        }
        return reader.apply(text);
    }
}
